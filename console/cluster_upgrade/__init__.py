"""Plans the operators through an upgrade of OpenShift, one release at a time."""
