"""Slash commands and buttons: read the options, call the bot, reply."""
