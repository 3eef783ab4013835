"""The state branch: reading, writing and migrating its records."""
