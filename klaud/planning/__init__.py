"""Which image each family could move to. It needs nothing of GitHub."""
