"""What must hold for any input. Students get this file, so it may not contain a solution."""

import numpy as np


def columns_sum_to_zero(student, draw):
    """Every column of the result sums to 0."""
    sums = np.sum(student.centre(draw.array("X", (draw.size(), draw.size()))), axis=0)
    assert np.allclose(sums, 0), f"The columns sum to {sums}."
