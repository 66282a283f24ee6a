"""From a resolved bundle to an installed CSV, and its removal."""
