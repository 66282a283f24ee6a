"""An operator's Deployments and pods."""
