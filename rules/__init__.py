"""The games: pure and synchronous, with no Discord, files, clock or global random."""
