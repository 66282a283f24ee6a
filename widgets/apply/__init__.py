"""The guide's screens for a plan that covers several operators, or installs one."""
