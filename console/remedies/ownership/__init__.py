"""Remedies for owner references."""
