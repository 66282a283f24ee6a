"""One diagnosis a file, each pure: state in, symptoms out."""
