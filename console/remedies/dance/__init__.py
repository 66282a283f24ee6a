"""The OLM dance: reinstall an operator at its version, under its running pods."""
