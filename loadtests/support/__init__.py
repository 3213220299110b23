"""Real servers on loopback, and moves to play on them, for tests and benchmarks alike."""
