"""Ramps visitors up until the server gives way, and says what to add."""
