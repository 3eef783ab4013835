"""Orders lines by how likely each is to show the cause, with a small learned model."""
