"""The corrected reconcile rules as pure functions: what should be true. Checks, remedies and the demo share them."""
