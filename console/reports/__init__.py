"""Every output format, as pure functions that know nothing of the terminal."""
