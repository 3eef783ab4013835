"""Loopback stand-ins for GitHub, a registry, a package index and a dashboard."""
