"""The general layer of the diagnosis: how one wrong output relates to the expected one.

A relation is reported only if it holds on every example, so what it says is true of the numbers.
"""

# ruff: noqa: B023  (each lambda is called before its loop moves on)

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

import numpy as np

from .compare import Comparison, off
from .contract import Array, dimensions, inputs
from .spec import StepSpec, UnitSpec
from .verdict import Cause


@dataclass(frozen=True)
class Case:
    """One output on one example."""

    expected: Array
    actual: Array
    given: dict[str, Array]
    """The arguments, and the other expected outputs."""
    scalars: dict[str, float]
    """Sizes, and the arguments that are single numbers."""


class Evidence:
    def __init__(self, unit: UnitSpec, step: StepSpec, found: list[Comparison], label: str) -> None:
        self.step, self.label = step, label
        self.cases = [_case(unit, c, label) for c in found if label in c.actual]
        self.wrong = [case for case in self.cases if self.off(case).any()]
        self.expected = np.concatenate([case.expected.ravel() for case in self.cases])
        self.actual = np.concatenate([case.actual.ravel() for case in self.cases])

    def off(self, case: Case) -> Any:
        return off(self.step, case.expected, case.actual)

    def is_always(self, guess: Callable[[Case], Any]) -> bool:
        """Whether the student's output equals the guess on every example."""
        try:
            return all(
                np.shape(value := guess(case)) == case.actual.shape
                and np.allclose(case.actual, value, 1e-4, self.step.atol)
                for case in self.cases
            )
        except (KeyError, ValueError, IndexError, ZeroDivisionError):
            return False


def _case(unit: UnitSpec, found: Comparison, label: str) -> Case:
    arguments = inputs(found.example.args)
    others = {k: v for k, v in found.expected.items() if k != label}
    given = {f"the argument {k}": v for k, v in arguments.items()}
    given |= {f"the expected {k}": v for k, v in others.items()}
    scalars: dict[str, float] = {}
    for name, array in (arguments | found.expected).items():
        for size, length in zip(dimensions(unit, name, array.ndim), array.shape, strict=False):
            if size in unit.sizes:
                scalars[f"{size} ({unit.sizes[size]})"] = length
    scalars |= {
        name: float(array)
        for name, array in arguments.items()
        if not array.ndim and name not in unit.sizes
    }
    return Case(found.expected[label], found.actual[label], given, scalars)


def _degenerate(e: Evidence) -> Iterator[Cause]:
    if not np.isfinite(e.actual).all():
        yield Cause(
            "non-finite",
            f"{e.label} holds nan or inf. These come from the log or the root of a number "
            "that isn't positive, a division by zero, or an overflow.",
        )
    elif np.ptp(e.actual) == 0 and np.ptp(e.expected) > 0:
        yield Cause("constant", f"{e.label} is {e.actual[0]:g} on every example.")


def _copied(e: Evidence) -> Iterator[Cause]:
    for name in e.cases[0].given:
        if e.is_always(lambda c: c.given[name]):
            if name.startswith("the argument"):
                yield Cause("input-returned", f"{e.label} is just {name}, unchanged.")
            else:
                yield Cause("outputs-mixed-up", f"{e.label} holds the values of {name}.")


def _scaled(e: Evidence) -> Iterator[Cause]:
    if e.is_always(lambda c: -c.expected):
        yield Cause(
            "sign-flipped",
            f"{e.label} has the right size and the opposite sign. "
            "Look for a missing minus, or a difference taken the wrong way round.",
        )
    for name in e.cases[0].scalars:
        if len({case.scalars.get(name) for case in e.cases}) == 1:
            continue
        for power, relation, advice in (
            (
                1,
                "times",
                "A division by it is missing, as with a sum for a mean, or a factor is extra",
            ),
            (
                -1,
                "divided by",
                "A division by it is extra, as with a mean for a sum, or a factor is missing",
            ),
        ):
            if e.is_always(lambda c: c.expected * c.scalars[name] ** power):
                text = f"{e.label} is the expected value {relation} {name}.\n{advice}."
                yield Cause("off-by-size", text)
            # The one value for which it is right, if the code has that value written into it.
            for fixed in {c.scalars.get(name, 0) for c in e.cases if not e.off(c).any()}:
                if e.is_always(lambda c: c.expected * (c.scalars[name] / fixed) ** power):
                    yield Cause(
                        "size-fixed", f"{e.label} is computed as if {name} were always {fixed:g}."
                    )
    peak = np.abs(e.expected).argmax()
    factor, shift = e.actual[peak] / e.expected[peak], e.actual[peak] - e.expected[peak]
    if e.expected.size > 2 and e.is_always(lambda c: c.expected * factor):
        text = (
            f"{e.label} is always {factor:.4g} times the expected value. Look for a stray factor."
        )
        yield Cause("off-by-factor", text)
    if e.expected.size > 2 and e.is_always(lambda c: c.expected + shift):
        text = f"{e.label} is always off by {shift:+.4g}. Look for a stray constant or a bracket."
        yield Cause("off-by-constant", text)


_TRANSFORMS: list[tuple[str, str, Callable[[Array], Any]]] = [
    ("transposed", "the expected array transposed", np.transpose),
    ("complement", "1 minus the expected value, so the two cases are swapped", lambda x: 1 - x),
    ("reciprocal", "1 over the expected value, so a fraction is upside down", lambda x: 1 / x),
    ("sign-lost", "the expected value without its sign", np.abs),
    ("squared", "the square of the expected value", np.square),
    ("truncated", "the expected value cut to whole numbers, as in an integer array", np.trunc),
    ("order-reversed", "the expected values in reverse order", lambda x: x[::-1]),
    ("accumulated", "the running total of the expected values", lambda x: x.cumsum(0)),
    *(
        (
            "rounded",
            f"the expected value rounded to {places} places",
            lambda x, n=places: x.round(n),
        )
        for places in range(7)
    ),
]


def _transformed(e: Evidence) -> Iterator[Cause]:
    for mistake, text, transform in _TRANSFORMS:
        if e.is_always(lambda c: transform(c.expected)):
            yield Cause(mistake, f"{e.label} is {text}.")


_TERMS: list[tuple[str, str, Callable[[Array, Array], Any]]] = [
    ("term-missing", "less {}: that term is missing", lambda x, t: x - t),
    ("term-extra", "plus {}: that term is added once too often", lambda x, t: x + t),
    ("term-sign", "with {} subtracted where it should be added", lambda x, t: x - 2 * t),
    ("factor-extra", "times {}: that factor is one too many", lambda x, t: x * t),
    ("factor-missing", "divided by {}: that factor is missing", lambda x, t: x / t),
]


def _one_term(e: Evidence) -> Iterator[Cause]:
    for name in e.cases[0].given:
        for mistake, text, combine in _TERMS:
            if e.is_always(lambda c: combine(c.expected, c.given[name])):
                yield Cause(mistake, f"{e.label} is the expected value {text.format(name)}.")
        for size in (name for name in e.cases[0].scalars if "(" in name):
            if e.is_always(lambda c: c.expected + (c.scalars[size] - 1) * c.given[name]):
                text = (
                    f"In {e.label}, {name} is added {size} times. Is that inside a loop or a sum?"
                )
                yield Cause("term-repeated", text)


def _term_replaced(e: Evidence) -> Iterator[Cause]:
    """One term of a sum, perhaps with a scalar factor, is made from the wrong array."""
    first = e.wrong[0]
    factors = ["", *(name for name in first.scalars if "(" not in name)]
    for used, due in permutations([name for name in first.given if first.given[name].ndim], 2):
        for factor, sign in (
            product(factors, (1, -1)) if first.given[due].shape == first.expected.shape else ()
        ):
            if e.is_always(
                lambda c: (
                    c.expected + sign * c.scalars.get(factor, 1) * (c.given[used] - c.given[due])
                )
            ):
                yield Cause("wrong-variable", f"In {e.label}, {used} and {due} are mixed up.")


def _capped(e: Evidence) -> Iterator[Cause]:
    low, high = e.actual.min(), e.actual.max()
    if (
        low < high
        and np.isclose(e.actual, e.expected).mean() > 0.2
        and len(np.unique(e.expected[e.expected != e.actual])) > 1
        and e.is_always(lambda c: c.expected.clip(low, high))
    ):
        span = [f"below {low:.4g}"] * bool(e.expected.min() < low) + [f"above {high:.4g}"] * bool(
            e.expected.max() > high
        )
        yield Cause(
            "capped",
            f"{e.label} never goes {' or '.join(span)}, and is right otherwise.\n"
            "Look for a clip that is too tight, or a total that is set where it should grow.",
        )


def _rearranged(e: Evidence) -> Iterator[Cause]:
    if len(np.unique(e.expected)) < 6:
        return
    if all(
        not off(e.step, np.sort(c.expected, None), np.sort(c.actual, None)).any() for c in e.cases
    ):
        text = f"{e.label} has the right numbers in the wrong places. A reshape isn't a transpose."
        yield Cause("rearranged", text)
    long = [case for case in e.cases if case.expected.ndim == 1 and len(case.expected) > 3]
    if long and not any(off(e.step, c.expected[1:], c.actual[:-1]).any() for c in long):
        yield Cause("shifted", f"{e.label} runs one entry ahead: each is recorded a step too late.")


def _partly_right(e: Evidence) -> Iterator[Cause]:
    """Where the wrong entries are."""
    wrong = np.concatenate([e.off(case).ravel() for case in e.cases])
    for name in e.cases[0].given:
        if all(name in c.given and c.given[name].shape == c.expected.shape for c in e.cases):
            values = np.concatenate([case.given[name].ravel() for case in e.cases])
            for side, mask in (
                ("below", values < 0),
                ("above", values > 0),
                ("exactly", values == 0),
            ):
                if mask.any() and (~mask).sum() > 3 and (wrong == mask).all():
                    text = f"{e.label} is wrong where {name} is {side} 0, and right elsewhere."
                    yield Cause("wrong-on-one-side", text)
    rows = [e.off(c).reshape(len(c.expected), -1).any(1) for c in e.wrong if c.expected.size > 2]
    if len(rows) > 1 and all(len(row) > 2 for row in rows):
        if all(not row[0] and row[1:].all() for row in rows):
            text = f"{e.label} is right in its first entry only: look at what a later pass reuses."
            yield Cause("only-first-right", text)
        if all(row[-1] and not row[:-1].any() for row in rows):
            text = f"{e.label} is wrong in its last entry only: look at where a loop or slice ends."
            yield Cause("last-wrong", text)
    if np.allclose(e.actual, e.expected, 2e-3, 1e-5):
        yield Cause(
            "imprecise",
            f"{e.label} is close to the expected value, but not close enough. Look for rounding, "
            "float32, or a small constant that is too large.",
        )


def _special_case(e: Evidence) -> Iterator[Cause]:
    """What sets apart the examples on which it is right."""
    right = [case for case in e.cases if not e.off(case).any()]
    if not right or len(e.wrong) < 2 or not np.any(e.expected * 64 % 1):
        return
    shared = {
        name: value
        for name, value in right[0].scalars.items()
        if all(case.scalars.get(name) == value for case in right)
        and all(case.scalars.get(name) != value for case in e.wrong)
    }
    if single := [name for name, value in shared.items() if value == 1]:
        yield Cause(
            "right-for-one",
            f"{e.label} is right when {' or '.join(single[:2])} is 1, and wrong for more.\n"
            "So try the smallest case with 2 by hand, and compare each value on the way.",
        )


def exact_relation(evidence: Evidence) -> Cause | None:
    """A relation that accounts for every number."""
    gaps = np.concatenate([case.expected[evidence.off(case)] for case in evidence.wrong])
    if len(np.unique(gaps)) < 3 and not np.any(gaps * 64 % 1):
        return _first(
            evidence, _degenerate, _capped
        )  # a few counts or labels fit many relations by chance
    return _first(
        evidence,
        _degenerate,
        _copied,
        _scaled,
        _transformed,
        _one_term,
        _rearranged,
        _capped,
        _term_replaced,
    )


def pattern(evidence: Evidence) -> Cause | None:
    return _first(evidence, _partly_right, _special_case)


def _first(evidence: Evidence, *finders: Callable[[Evidence], Iterator[Cause]]) -> Cause | None:
    with np.errstate(all="ignore"):
        return next((cause for finder in finders for cause in finder(evidence)), None)
