"""The messages that clients and a cellrace server exchange; see docs/protocol.md."""
