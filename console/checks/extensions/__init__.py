"""OLM v1: ClusterExtensions, ClusterCatalogs, and the two controllers that serve them."""
