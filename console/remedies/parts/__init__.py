"""The look-ups and steps that several remedies share."""
