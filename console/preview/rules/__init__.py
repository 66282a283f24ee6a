"""What OLM and the API server will demand of a bundle: a subject a file."""
