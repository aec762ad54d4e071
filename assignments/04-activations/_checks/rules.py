"""Checks for steps that have no one right result. Students get this file."""

import numpy as np


def guarded_log(runs, trusted):
    """Each run is one sample, whose true class got a probability of exactly 0 or 1."""
    for args, loss in runs:
        [probs], [labels] = args["probs"], args["Y"]
        right = probs[labels.argmax()] == 1
        seen = f"probs = [{probs.tolist()}], Y = [{labels.tolist()}]:  yours {loss:.4g}"
        if not np.isfinite(loss):
            return "log-of-zero", seen
        if right and abs(loss) > 1e-5:
            return "zero-mishandled", f"{seen}   expected within 1e-5 of 0"
        if not right and loss <= 15:
            return "zero-mishandled", f"{seen}   expected above 15"
    return None
