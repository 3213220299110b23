"""The JSON bodies of the HTTP routes."""
