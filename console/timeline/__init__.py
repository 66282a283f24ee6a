"""What happened: the timeline of a session, and the replay of a recording."""
