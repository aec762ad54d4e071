"""What must hold for any input. Students get this file, so it may not contain a solution."""

import numpy as np


def _same(one, other, what):
    one, other = np.ravel(one).astype(float), np.ravel(other).astype(float)
    assert one.shape == other.shape and np.allclose(one, other), (
        f"{what}: {one.tolist()} against {other.tolist()}"
    )


def only_the_side_matters(student, draw):
    """Multiplying both w and b by 4 gives the same line, and so the same predictions."""
    n, d = draw.size(), draw.size(3)
    X, w, b = draw.array("X", (n, d)), draw.array("w", (d,)), draw.choice("b", [0.0, 0.25, -0.5])
    before, after = (student.perceptron_predict(X, k * w, k * b) for k in (1, 4))
    _same(before, after, "The predictions before, and after")


def only_mistakes_move_the_line(student, draw):
    """w and b change when your own prediction misses the target, and only then."""
    d = draw.size(3)
    w, b, x = draw.array("w", (d,)), draw.choice("b", [0.0, 0.25, -0.5]), draw.array("x", (d,))
    target = draw.choice("target", [0.0, 1.0])
    [said] = np.ravel(student.perceptron_predict(x.reshape(1, d), w, b))
    after = np.append(*student.perceptron_update(w, b, x, target, 0.5))
    moved = not np.array_equal(after, np.append(w, b))
    assert moved == (said != target), (
        f"The prediction is {said:g}, and w and b {'change' if moved else 'stay as they are'}."
    )


def an_epoch_is_one_pass(student, draw):
    """Two epochs are the same as one epoch on the data written out twice."""
    n, d = draw.size(), draw.size(3)
    X, y = draw.array("X", (n, d)), draw.array("y", (n,), [0, 1])
    two = student.train_perceptron(X, y, 0.5, 2)
    one = student.train_perceptron(np.vstack([X, X]), np.hstack([y, y]), 0.5, 1)
    _same(two[0], one[0], "w after two epochs, and after the long one")
    _same(two[1], one[1], "b after two epochs, and after the long one")
    _same(np.sum(two[2]), np.sum(one[2]), "All the mistakes in two epochs, and in the long one")
