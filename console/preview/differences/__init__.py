"""What a bundle changes, against what is installed: a subject a file."""
