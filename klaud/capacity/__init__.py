"""Whether a cluster has room. Only yes or no leaves this package, never a number."""
