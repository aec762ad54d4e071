"""What must hold for any input. Students get this file, so it may not contain a solution."""

import numpy as np


def _close(one, other, what):
    assert np.shape(one) == np.shape(other), f"{what}: shapes {np.shape(one)}, {np.shape(other)}"
    assert np.allclose(one, other, rtol=1e-3, atol=1e-5), (
        f"{what}: {np.round(one, 4).tolist()} against {np.round(other, 4).tolist()}"
    )


def shapes_fit_together(student, draw):
    """What comes out of the hidden layer is what goes into the output layer."""
    sizes = [draw.choice(name, [1, 2, 3, 5]) for name in ("n_in", "n_hidden", "n_out")]
    shapes = student.parameter_shapes(*sizes)
    _close(shapes["W1"][1], shapes["W2"][0], "The columns of W1, and the rows of W2")


def layers_add_up(student, draw):
    """A network has as many parameters as its first layer and the rest of it together."""
    sizes = draw.array("sizes", (draw.size(5, 3),), [1, 2, 3, 5]).astype(int).tolist()
    whole, first, rest = (
        np.sum(student.count_parameters(part)) for part in (sizes, sizes[:2], sizes[1:])
    )
    _close(whole, first + rest, "The whole, and the sum of the two parts")


def other_side_other_sign(student, draw):
    """Activations lie from -1 to 1, and change sign when W1 and b1 both do."""
    n, d, h = draw.size(3), draw.size(2), draw.size(3)
    X, W1, b1 = draw.array("X", (n, d)), draw.array("W1", (d, h), scale=2), draw.array("b1", (1, h))
    a1 = np.asarray(student.hidden_layer(X, W1, b1), float)
    assert np.all(np.abs(a1) <= 1), f"a1 is {a1.round(4).tolist()}."
    _close(-a1, student.hidden_layer(X, -W1, -b1), "Minus a1, and a1 with the signs changed")


def grouping_does_not_matter(student, draw):
    """Three layers collapse to the same one, whichever two neighbours are collapsed first."""
    n = draw.size(2)
    first, second, third = (
        (draw.array(f"W{i}", (n, n)), draw.array(f"b{i}", (1, n))) for i in (1, 2, 3)
    )

    def joined(one, other):
        return [np.asarray(part) for part in student.collapse_layers(*one, *other)]

    early, late = joined(joined(first, second), third), joined(first, joined(second, third))
    for name, one, other in zip("Wb", early, late, strict=True):
        _close(one, other, f"{name} starting with layers 1 and 2, and with 2 and 3")
