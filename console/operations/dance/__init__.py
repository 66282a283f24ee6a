"""Reinstalling an operator at the version that it runs."""
