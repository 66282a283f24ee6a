"""Remedies for OperatorGroups and target namespaces."""
