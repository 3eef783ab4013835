"""Chooses and checks repairs. Nothing here writes to GitHub or knows the bot's state."""
