"""What maintainers ask of klaud, and which bumps may start. Nothing here does I/O."""
