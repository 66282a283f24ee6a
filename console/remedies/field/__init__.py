"""The remedies for the field faults."""
