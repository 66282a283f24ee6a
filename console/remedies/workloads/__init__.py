"""Remedies for an operator's Deployments."""
