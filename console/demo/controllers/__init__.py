"""Stand-ins for OLM, the kubelet and a parent operator. They run on any cluster."""
