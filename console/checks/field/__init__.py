"""The faults that turn up in the field."""
