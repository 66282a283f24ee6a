"""Upgrading, rolling back, applying and uninstalling a ClusterExtension of OLM v1."""
