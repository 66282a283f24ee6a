"""Reads catalogs and bundles from image registries, and checks that images exist. It never writes to a registry."""
