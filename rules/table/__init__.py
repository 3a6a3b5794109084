"""The table: who is in the fight, who may do what, and how a command becomes the next fight."""
