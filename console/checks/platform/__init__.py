"""OLM itself, and what the API server calls out to."""
