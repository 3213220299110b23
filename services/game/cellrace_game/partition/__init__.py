"""Runs one partition: its loop, its cache, its deadlines and its effects."""
