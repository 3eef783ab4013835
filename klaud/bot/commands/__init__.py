"""Reads commands and the triage label from GitHub."""
