"""Changing a Subscription's channel, catalog or approval."""
