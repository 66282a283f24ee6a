"""Outputs. Each is a pure function of a snapshot."""
