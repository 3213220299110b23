"""Moving what is over from Redis to the archive, and pruning it there."""
