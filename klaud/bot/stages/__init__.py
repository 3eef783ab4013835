"""The reads and writes that each stage of a bump needs."""
