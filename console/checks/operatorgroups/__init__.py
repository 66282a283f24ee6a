"""OperatorGroups, and an operator's access to its target namespaces."""
