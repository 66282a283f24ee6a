"""The remedies that ask for a reinstall."""
