"""The HTTP headers that are cellrace's own."""

# It carries a player's token where a proxy's sign-in needs `Authorization` for itself.
TOKEN_HEADER = "Cellrace-Token"
