"""Remedies for the copies of a CSV."""
