"""What maintainers can ask of klaud, and how it answers. Nothing here does I/O."""
