"""Kubeconfig, credentials, list, watch and write: all that talks to a real cluster."""
