"""Remedies for catalogs."""
