"""Remedies for InstallPlans and CSVs."""
