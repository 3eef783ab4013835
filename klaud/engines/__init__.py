"""Flags, variables and companion pins, read from source."""
