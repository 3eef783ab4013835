"""One file for each stage. Its `step` gathers facts, and pure functions decide the next action."""
