"""The replacement of one CSV by the next."""
