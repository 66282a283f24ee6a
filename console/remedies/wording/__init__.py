"""Plans and runs put into words: diffs, kubectl commands and reports."""
