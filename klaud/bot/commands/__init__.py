"""Reads commands and the triage label from GitHub, and posts the replies."""
