"""From a diagnosis to edits."""
