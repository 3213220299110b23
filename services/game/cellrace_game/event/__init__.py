"""An event as a state machine, with no I/O, clock, Redis key or lifetime."""
