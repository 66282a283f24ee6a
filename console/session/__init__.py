"""One way for data: events in, pictures out."""
