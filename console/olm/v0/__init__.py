"""The resolver of OLM v0, and its corrected reconcile rules as pure functions."""
