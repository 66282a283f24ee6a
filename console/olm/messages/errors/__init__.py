"""The table of known errors, one subject a file. `table.py` gives their order."""
