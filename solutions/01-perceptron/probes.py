"""Inputs for the perceptron's steps.

Every number is a small multiple of a power of two. Sums are then exact in any order, so no right
answer can land on the other side of a tie. The fixed probes come first and catch every known
mistake on their own. The random ones after them stop hard-coding.
"""

import numpy as np

from autograder.units import Probe

SIZES = {
    "N": "the number of samples",
    "D": "the number of inputs",
    "epochs": "the number of passes over the data",
}
SHAPES = {"X": "N D", "y": "N", "predictions": "N", "w": "D", "x": "D", "mistakes": "epochs"}

_X = np.array(
    [[1, -2, 0.5], [-1.5, 1, 2], [2, 0.5, -1], [0, -1, -2], [-0.5, 2, 1], [1, 1, 1.5], [-2, 0, 0.5]]
)


def _quarters(rng, *shape):
    """From -2 to 2, and never 0."""
    return rng.integers(1, 9, shape) * rng.choice([-0.25, 0.25], shape)


def _shown(array):
    return f"({', '.join(f'{value:g}' for value in array)})"


def predict(rng, ref):
    note = "X_GATE, w = (2, -1), b = -1"
    yield Probe(note, X=ref.X_GATE, w=np.array([2.0, -1.0]), b=-1.0)
    yield Probe("N = 7, D = 3", X=_X, w=np.array([0.5, -0.25, 1.0]), b=0.75)
    yield Probe("N = 3, D = 3", X=_X[:3], w=np.array([-1.0, 0.25, -0.5]), b=1.25)
    near = np.array([[-3], [-0.5], [-(2**-30)], [0], [2**-30], [0.25], [0.5], [0.75], [1], [3]])
    yield Probe("one input, w = (1), b = 0: scores near 0", X=near, w=np.ones(1), b=0.0)
    yield Probe("N = 1, D = 2", X=np.array([[1.0, 2.0]]), w=np.array([-1.0, 0.5]), b=0.5)
    for n, d in (24, 2), (17, 5):
        X, w = _quarters(rng, n, d), _quarters(rng, d)
        yield Probe(f"N = {n}, D = {d}, row 0 scores 0", X=X, w=w, b=-float(X[0] @ w))


def _sample(w, b, x, target, lr):
    w, x = np.array(w, float), np.array(x, float)
    note = f"w = {_shown(w)}, b = {b:g}, x = {_shown(x)}, target = {target}, lr = {lr:g}"
    return Probe(note, w=w, b=float(b), x=x, target=float(target), lr=lr)


def update(rng, ref):
    """Both targets against a score below, at and above 0. In some the bias decides the side."""
    yield _sample([2, -1], -1, [0, 1], 1, 0.5)
    yield _sample([0.5, -1, 0.25], 2, [1.5, 2, -2], 0, 0.25)
    yield _sample([1, -0.5], -1, [2, 2], 1, 0.125)
    yield _sample([1, 0.5, -2], -2.5, [3, -1, 0.5], 0, 2.0)
    yield _sample([-0.25, 1], 0.5, [-3, 0.5], 1, 0.25)
    yield _sample([0, 0], 0, [1, 1], 0, 1.0)
    yield _sample([1, -1], 0.5, [0, 0], 0, 0.5)
    yield _sample([0.5], 2**-10 - 1, [2], 1, 0.5)
    for d, target, score in (2, 1, -1.5), (3, 0, 0.25), (5, 1, 0), (4, 0, -0.25), (1, 0, 3):
        w, x = _quarters(rng, d), _quarters(rng, d)
        yield _sample(w, score - x @ w, x, target, 2.0 ** -int(rng.integers(4)))


def _run(name, X, y, lr, epochs):
    note = f"{name}, lr = {lr:g}, epochs = {epochs}"
    return Probe(note, X=X, y=np.array(y, float), lr=lr, epochs=epochs)


def train(rng, ref):
    """OR is learned well before its last epoch, AND is cut short, and XOR never settles."""
    yield _run("OR", ref.X_GATE, ref.Y_OR, 1.0, 7)
    yield _run("AND", ref.X_GATE, ref.Y_AND, 0.5, 3)
    yield _run("XOR", ref.X_GATE, ref.Y_XOR, 0.25, 6)
    yield _run("N = 7, D = 3", _X, [1, 0, 0, 1, 1, 0, 1], 0.125, 5)
    yield _run("N = 3, D = 3", _X[:3], [1, 1, 0], 2.0, 1)
    for n, d, epochs in (9, 2, 4), (6, 4, 2):
        X, y = _quarters(rng, n, d), rng.permutation(np.arange(n) % 2)
        yield _run(f"N = {n}, D = {d}", X, y, 2.0 ** -int(rng.integers(1, 4)), epochs)
