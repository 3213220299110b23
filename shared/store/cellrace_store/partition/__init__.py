"""A partition's stream, lease, commit and channels."""
