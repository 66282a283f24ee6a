"""What to know about every operator before it, or the cluster, is upgraded."""
