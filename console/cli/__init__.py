"""Arguments and wiring, a command a file. Heavy imports wait until a command runs."""
