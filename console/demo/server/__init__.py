"""An API server in memory, with the controllers that kube-controller-manager would bring."""
