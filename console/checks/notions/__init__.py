"""What several checks, and the remedies, need to know: each thing once."""
