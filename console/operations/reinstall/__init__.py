"""What the dance and the rollback share: deleting an operator's CSV and installing one under its running pods."""
