"""The judge, its sandbox and the two ways to run it: in a batch and inside nbgrader."""
