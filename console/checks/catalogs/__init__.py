"""Catalogs, and what they offer."""
