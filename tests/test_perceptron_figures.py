"""The reference perceptron reproduces the figures that its lesson quotes."""

from itertools import product

import numpy as np
import pytest
from helpers import Scratch


@pytest.fixture(scope="module")
def ref(template):
    return Scratch(template).unit("01-perceptron").reference.functions


@pytest.mark.parametrize("gate", ["Y_AND", "Y_OR"])
def test_and_and_or_are_learned(ref, gate):
    y = getattr(ref, gate)
    w, b, mistakes = ref.train_perceptron(ref.X_GATE, y, 0.2, 200)
    assert ref.perceptron_predict(ref.X_GATE, w, b).tolist() == y.tolist()
    assert len(mistakes) == 200
    assert mistakes[-1] == 0


def test_xor_ends_in_a_cycle(ref):
    w, b, mistakes = ref.train_perceptron(ref.X_GATE, ref.Y_XOR, 0.2, 200)
    assert [f"{value:.2f}" for value in (*w, b)] == ["-0.20", "0.00", "0.20"]
    assert mistakes == [2, 3] + [4] * 198
    assert np.sum(ref.perceptron_predict(ref.X_GATE, w, b) != ref.Y_XOR) == 2


def test_the_worked_examples(ref):
    w, b = ref.perceptron_update(np.array([2.0, -1.0]), -1.0, np.array([0.0, 1.0]), 1, 0.5)
    assert (w.tolist(), b) == ([2, -0.5], -0.5)
    w, b, mistakes = ref.train_perceptron(ref.X_GATE, ref.Y_OR, 1.0, 2)
    assert (w.tolist(), b, mistakes) == ([1, 1], 1, [1, 2])


@pytest.mark.parametrize(("gate", "updates"), [("Y_AND", 10), ("Y_OR", 4)])
def test_the_number_of_updates(ref, gate, updates):
    assert sum(ref.train_perceptron(ref.X_GATE, getattr(ref, gate), 1.0, 10)[2]) == updates


def test_only_xor_and_its_opposite_are_not_learned(ref):
    failed = [
        y
        for y in product([0, 1], repeat=4)
        if ref.train_perceptron(ref.X_GATE, np.array(y), 1.0, 20)[2][-1]
    ]
    assert failed == [(0, 1, 1, 0), (1, 0, 0, 1)]
