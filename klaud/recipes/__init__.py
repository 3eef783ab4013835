"""Families, the files that define them, and the edits that klaud may make to those files."""
