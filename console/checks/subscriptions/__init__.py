"""Subscriptions, and the resolution of their namespace."""
