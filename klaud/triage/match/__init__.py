"""Applies the rules to a log: its steps, and the errors in each."""
