"""The resolver of OLM v1."""
