"""What to mirror for a plan, and whether a mirror has it."""
