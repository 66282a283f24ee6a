"""The copies of a CSV in its target namespaces."""
