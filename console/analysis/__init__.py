"""What the objects say about each operator. Checks, remedies and the inventory all ask here."""
