"""The scenarios. Each sets a healthy scene, yields, and then does what causes its fault."""
