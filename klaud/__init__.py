"""Keeps the container images of a GPU benchmark repository current."""
