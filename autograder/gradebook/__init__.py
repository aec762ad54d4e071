"""Marks, kept in nbgrader's own gradebook."""
