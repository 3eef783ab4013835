"""Image references, tag order and the registry client."""
