"""The d6 dice-pool game."""
