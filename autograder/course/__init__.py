"""A course folder: its settings, its dates and safe writes to it."""
