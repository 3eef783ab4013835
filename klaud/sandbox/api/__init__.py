"""The sandbox's HTTP routes."""
