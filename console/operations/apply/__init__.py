"""Bringing one operator to the version and the settings that its manifest asks for."""
