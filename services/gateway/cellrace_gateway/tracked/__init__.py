"""Tracked routes: their answers, and who is sent which of them when."""
