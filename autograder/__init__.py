"""xorkit: auto-graded NumPy exercises, and the tools to run them for a class."""
