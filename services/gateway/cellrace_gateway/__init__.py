"""The gateway: sockets, HTTP, identity, limits, and who may see what. It decides no move."""
