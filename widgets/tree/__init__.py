"""The ownership trees."""
