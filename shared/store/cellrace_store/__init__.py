"""Every Redis key, script, stream and lease of cellrace."""
