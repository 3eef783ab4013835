"""Setting klaud up in a repository, and checking the result."""
