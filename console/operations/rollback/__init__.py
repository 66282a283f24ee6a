"""Reinstalling an operator at another version."""
