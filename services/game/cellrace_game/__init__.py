"""The game worker: rooms as state machines, and the loop that commits what they decide."""
