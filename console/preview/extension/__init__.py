"""The rules by which OLM v1 installs a bundle, where they differ from those of v0."""
