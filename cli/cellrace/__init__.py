"""The `cellrace` command. It has no public Python interface."""
