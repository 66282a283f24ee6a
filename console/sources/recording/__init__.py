"""The format of a recording, and how one is written and replayed."""
