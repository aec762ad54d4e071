"""Changing one input at a time, to see which outputs depend on it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .compare import compare
from .contract import is_sequence
from .runner import Args, Runner
from .spec import Example, StepSpec


def _nudges(value: Any, label: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            for found, new in _nudges(item, f"{label}[{key!r}]" if label else key):
                yield found, {**value, key: new}
    elif is_sequence(value):
        for index, item in enumerate(value):
            for found, new in _nudges(item, f"{label}[{index}]"):
                yield found, type(value)([*value[:index], new, *value[index + 1 :]])
    elif isinstance(value, np.ndarray) and value.dtype.kind in "if":
        if np.isin(value, (0, 1)).all() and value.any():
            yield label, 1 - value
        elif value.dtype.kind == "f":
            yield label, np.flip(value) * 0.75 + 0.125
    elif type(value) in (int, float):
        yield label, value + 1 if isinstance(value, int) else value * 0.5 + 0.375


def probe_to_nudge(step: StepSpec) -> Args:
    """The last example that passes every argument. The first is often too plain."""
    return max(reversed(step.examples), key=lambda example: len(example.args)).args


def dependence(step: StepSpec, runner: Runner) -> dict[str, list[str]]:
    """For each input that could be nudged without an error, the outputs that then change."""
    args = probe_to_nudge(step)
    nudged = dict(_nudges(args, ""))
    first, *outcomes = runner.call(step.target, [args, *nudged.values()]).outcomes
    reference = next(example for example in step.examples if example.args is args)
    [base] = compare(step, [reference], [first])
    found = (
        compare(step, [Example({}, reference.expected)] * len(outcomes), outcomes)
        if outcomes
        else []
    )
    return {
        name: [k for k, v in after.actual.items() if not np.array_equal(v, base.actual[k], True)]
        for name, after in zip(nudged, found, strict=True)
        if base.actual and after.actual
    }
