"""Turns files and archives into the few lines that are worth reading."""
