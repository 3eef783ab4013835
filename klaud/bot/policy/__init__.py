"""What to do next, from a record, a snapshot and the config. Nothing here does I/O."""
