"""The scenarios. Each builds a healthy state, yields, and then causes its fault."""
