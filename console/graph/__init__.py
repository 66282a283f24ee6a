"""Ownership edges and the trees that they form."""
