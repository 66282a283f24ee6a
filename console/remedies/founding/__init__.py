"""The remedies for the five founding faults."""
