"""Connections to Redis, and the Lua scripts."""
