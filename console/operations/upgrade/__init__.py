"""Approving InstallPlans, one hop at a time."""
