"""Measurements of the real bot, against a stand-in for Discord on loopback."""
