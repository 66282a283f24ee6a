"""Owner references, and what the garbage collector makes of them."""
