"""Families, layouts, edits, the gate and the changelog."""
