"""The u view: every operator, its preview, and the ways into an upgrade or a rollback."""
