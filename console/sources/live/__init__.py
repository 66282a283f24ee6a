"""A real cluster as events, by list and watch."""
