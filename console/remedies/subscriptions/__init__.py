"""Remedies for Subscriptions."""
