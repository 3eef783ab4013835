"""Everything that writes to GitHub, apart from the state branch."""
