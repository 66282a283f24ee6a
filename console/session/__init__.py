"""The data pipeline: events go in, and snapshots come out."""
