"""A typed GitHub client."""
