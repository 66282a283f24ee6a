"""One way for data: events in, snapshots out."""
