"""Searching the catalogs for a package to install."""
