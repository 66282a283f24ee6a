"""Remedies for OLM itself and for aggregated APIs."""
