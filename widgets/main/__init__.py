"""The main screen, and the parts that only it uses."""
