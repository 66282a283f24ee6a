"""Goals, the driver that turns a goal into its next plan, and a folder for each operation."""
