"""What is known of the cluster: its objects, what was and was not read, and a bounded past."""
