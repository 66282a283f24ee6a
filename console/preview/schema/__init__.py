"""The API server's validation of a custom resource, which OLM runs before it updates a CRD."""
