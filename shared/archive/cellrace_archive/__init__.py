"""The archive: what is over, in SQLite or PostgreSQL. It knows nothing of Redis or the rules."""
