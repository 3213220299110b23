"""Backups of a live store, and restoring them."""
