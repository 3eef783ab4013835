"""Reads the result files of common benchmark tools, with no mapping in config."""
