"""Removing an operator, and keeping its data."""
