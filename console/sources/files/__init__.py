"""Must-gathers, dumps and recordings, read as events."""
