"""What must hold for any input. Students get this file, so it may not contain a solution."""

import numpy as np

_OFF_THE_CORNER = [1, -1, 0.5, -0.5, 2, -2, 3, -3]


def _close(one, other, what):
    one, other = np.asarray(one, float), np.asarray(other, float)
    assert one.shape == other.shape, f"{what}: shapes {one.shape}, {other.shape}"
    assert np.allclose(one, other, rtol=1e-3, atol=1e-5), (
        f"{what}: {one.round(4).tolist()} against {other.round(4).tolist()}"
    )


def _points(draw):
    return draw.array("z", (draw.size(),), _OFF_THE_CORNER)


def _is_the_slope(derivative, curve, z, *settings):
    measured = np.subtract(curve(z + 1e-6, *settings), curve(z, *settings)) * 1e6
    _close(derivative(z, *settings), measured, "Your slope, and the one measured")


def _mirrored(curve, z, *settings):
    return np.subtract(curve(z, *settings), curve(-z, *settings), dtype=float)


def sigmoid_derivative_is_the_slope(student, draw):
    """sigmoid_derivative says how the sigmoid changes when z is nudged."""
    _is_the_slope(student.sigmoid_derivative, lambda z: (np.tanh(z / 2) + 1) / 2, _points(draw))


def tanh_derivative_is_the_slope(student, draw):
    """tanh_derivative says how tanh changes when z is nudged."""
    _is_the_slope(student.tanh_derivative, np.tanh, _points(draw))


def relu_keeps_one_side(student, draw):
    """relu(z) minus relu(-z) is z."""
    z = _points(draw)
    _close(_mirrored(student.relu, z), z, "That difference, and z")


def relu_derivative_is_the_slope(student, draw):
    """Away from 0, relu_derivative says how your own relu changes when z is nudged."""
    _is_the_slope(student.relu_derivative, student.relu, _points(draw))


def leaky_relu_keeps_both_sides(student, draw):
    """leaky_relu(z, alpha) minus leaky_relu(-z, alpha) is (1 + alpha) times z."""
    z, alpha = _points(draw), draw.choice("alpha", [0.5, 0.25])
    _close(_mirrored(student.leaky_relu, z, alpha), (1 + alpha) * z, "The two sides")


def leaky_relu_derivative_is_the_slope(student, draw):
    """Away from 0, it says how your own leaky_relu changes when z is nudged."""
    z, alpha = _points(draw), draw.choice("alpha", [0.5, 0.25])
    _is_the_slope(student.leaky_relu_derivative, student.leaky_relu, z, alpha)


def gelu_gates_add_up(student, draw):
    """gelu(z) minus gelu(-z) is z, because the two gates add up to 1."""
    z = _points(draw)
    _close(_mirrored(student.gelu, z), z, "That difference, and z")


def rows_sum_to_one(student, draw):
    """Each row of the result adds up to 1."""
    z = draw.array("z", (draw.size(3), draw.size(3, 2)), scale=2)
    _close(np.sum(student.softmax(z), axis=-1), np.ones(len(z)), "The rows' totals, and 1")


def only_differences_matter(student, draw):
    """Adding a number to all the scores of one row changes nothing."""
    z = draw.array("z", (draw.size(3), draw.size(3, 2)), scale=2)
    added = draw.array("added", (len(z), 1), scale=2)
    _close(student.softmax(z), student.softmax(z + added), "Before, and after")


def guessing_costs_ln_c(student, draw):
    """If each of C classes gets the probability 1/C, the loss is ln C, whatever the labels."""
    n, c = draw.choice("N", [1, 2, 3]), draw.choice("C", [2, 3, 4])
    Y = np.eye(c)[draw.array("classes", (n,), range(c)).astype(int)]
    loss = student.cross_entropy(np.full((n, c), 1 / c), Y)
    _close(np.squeeze(loss), np.log(c), "Your loss, and ln C")


def a_sum_has_slope_one(student, draw):
    """With np.sum as f, every entry has the slope 1."""
    p = draw.array("p", (draw.size(2), draw.size(3)))
    slopes = student.numerical_gradient(np.sum, p, draw.choice("h", [0.5, 0.125]))
    _close(slopes, np.ones_like(p), "Your slopes, and 1")
