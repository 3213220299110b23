"""One WebSocket's requests, with a file for each family of them."""
