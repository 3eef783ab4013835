"""Measurements, baselines and their comparison."""
