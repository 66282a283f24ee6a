"""An in-process cluster whose simulated controllers really produce OLM's faults."""
