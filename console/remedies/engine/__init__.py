"""Checks a plan, runs it, and keeps its journal. Nothing else writes to a cluster."""
