"""From logs to verdicts."""
