"""Following a room, and fanning its changes out to clients."""
