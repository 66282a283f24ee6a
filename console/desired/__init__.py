"""The desired state of a cluster's operators: read from manifests, locked, planned and applied."""
