"""From a finding to a plan or a goal that fixes it, with one remedy in each file."""
