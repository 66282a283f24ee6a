"""Scenarios that run on real OLM where its programs are at hand, and on the simulator everywhere."""
