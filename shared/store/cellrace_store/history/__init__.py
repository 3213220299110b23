"""Moving what is over from Redis to the archive, pruning it, and moving it back."""
