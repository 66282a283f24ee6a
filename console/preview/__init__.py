"""What an InstallPlan would change, and whether it would fail, before it is approved."""
