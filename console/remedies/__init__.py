"""Repairs: plans as data, a remedy a file, and the one engine that runs them."""
