"""The pane that explains what is selected."""
