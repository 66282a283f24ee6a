"""The five founding faults."""
