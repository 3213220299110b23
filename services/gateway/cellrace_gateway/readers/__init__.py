"""Reads rooms and events from their logs, with no worker."""
