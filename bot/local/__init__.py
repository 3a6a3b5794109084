"""The local table: the real bot on a simulated Discord. `crossguard run` imports none of it."""
