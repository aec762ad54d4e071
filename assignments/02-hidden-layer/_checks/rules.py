"""The check for weights set by hand, which have no one right value. Students get this file."""

import math
from itertools import combinations

import numpy as np

LABELS = [0, 1, 1, 0]
ROUNDING = 1e-12
"""A score this small beside the output's parameters is a tie, so rounding never decides a mark."""


def computes_xor(runs, trusted):
    for args, params in runs:
        for key, array in params.items():
            if not np.isfinite(array).all():
                return "non-finite", f"{key} holds nan or inf when high is {args['high']:g}."
    for args, params in runs:  # the level 1 comes first
        rows = _trace(params, args["high"])
        if _answers(rows) != LABELS:
            return _cause(params, args["high"], rows), _table(args["high"], rows)
    return None


def _trace(params, high):
    """For each of the four points: the point, its new coordinates, its score and the answer."""
    units = list(zip(*params["W1"], *params["b1"], strict=True))
    p, q, r = np.append(params["W2"], params["b2"])
    rows = []
    for x1, x2 in (0, 0), (0, high), (high, 0), (high, high):
        h1, h2 = (math.tanh(u * x1 + v * x2 + c) for u, v, c in units)
        score = p * h1 + q * h2 + r
        rows.append(((x1, x2), (h1, h2), score, int(score > ROUNDING * max(np.abs([p, q, r])))))
    return rows


def _answers(rows):
    return [answer for *_, answer in rows]


def _cause(params, high, rows):
    if high != 1:
        return "level-not-handled"
    if _answers(rows) == [1 - label for label in LABELS]:
        return "answers-reversed"
    if _answers(_trace(params | {"W1": params["W1"].T}, high)) == LABELS:
        return "units-as-rows"
    return "cut-misplaced" if separable([new for _, new, *_ in rows]) else "not-separable"


def separable(points):
    """Whether a line splits the two middle points from the two outer ones.

    If one does, then so does one along or across the connection between some two of the points.
    """
    points = np.array(points)
    for start, end in combinations(points, 2):
        dx, dy = end - start
        for direction in (dx, dy), (-dy, dx):
            heights = (points * direction).sum(axis=1)
            ones, zeros = heights[[1, 2]], heights[[0, 3]]
            gap = max(min(ones) - max(zeros), min(zeros) - max(ones))
            if gap > ROUNDING * math.hypot(dx, dy):
                return True
    return False


def _table(high, rows):
    lines = [f"With high = {high:g}:"]
    for ((x1, x2), (h1, h2), score, answer), label in zip(rows, LABELS, strict=True):
        verdict = "right" if answer == label else f"should be {label}"
        lines.append(
            f"  ({x1:g}, {x2:g}) goes to ({h1:.2f}, {h2:.2f}), "
            f"scores {score:.3g} and gives {answer}: {verdict}"
        )
    return "\n".join(lines)
