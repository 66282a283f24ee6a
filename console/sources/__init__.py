"""The sources of events: a live cluster, files and recordings."""
