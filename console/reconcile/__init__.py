"""The corrected reconcile rules as pure functions: what should be true."""
