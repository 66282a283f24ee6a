"""Carries out plans: their steps and guards, the backup, the journal and verification."""
