"""The guided repair: choose, review, confirm, run, and see the result."""
