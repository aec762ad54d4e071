"""The lesson's pictures. `student` holds the notebook's own functions. Students get this file."""

from itertools import pairwise, product

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#1f62b8", "#d9730d"
SHADES = ["#dde8f6", "#fbe4cc"]
OLD = {"xlabel": "$x_1$", "ylabel": "$x_2$", "xticks": [0, 1], "yticks": [0, 1]}
NEW = {"xlabel": "$h_1$", "ylabel": "$h_2$", "xticks": [-1, 0, 1], "yticks": [-1, 0, 1]}


def _panels(columns, size=2.9):
    figure, axes = plt.subplots(
        1, columns, figsize=(size * columns, size + 0.55), layout="constrained"
    )
    for ax in axes:
        ax.set_box_aspect(1)
    return figure, axes


def _plane(low=-0.5, high=1.5):
    """A fine grid, as rows of points."""
    return np.stack(np.meshgrid(*[np.linspace(low, high, 120)] * 2), axis=-1).reshape(-1, 2)


def _square(*columns):
    return [np.reshape(column, (120, 120)) for column in columns]


def _weigh(points, weights, bias):
    """One unit's sum, written out term by term."""
    terms = zip(np.transpose(points), np.ravel(weights), strict=True)
    return sum(values * weight for values, weight in terms) + np.ravel(bias)[0]


def _moved(student, points, params):
    W1, b1 = (np.array(params[key], float) for key in ("W1", "b1"))
    return np.asarray(student.hidden_layer(points, W1, b1), float)


def _score(new, params):
    return _weigh(new, params["W2"], params["b2"])


def _zero_line(ax, plane, values):
    if values.min() < 0 < values.max():
        ax.contour(*_square(*plane.T, values), [0], colors="black", linewidths=1.5)


def _heat(ax, plane, values, limit=1):
    shading = ax.pcolormesh(
        *_square(*plane.T, values), cmap="PuOr_r", vmin=-limit, vmax=limit, alpha=0.75
    )
    _zero_line(ax, plane, values)
    return shading


def _sides(ax, plane, scores):
    ax.contourf(*_square(*plane.T, scores > 0), [-1, 0.5, 2], colors=SHADES)
    _zero_line(ax, plane, scores)


def _corners(ax, student, points, joined=False):
    """XOR's four points, wherever they now are. Those that have landed together share a marker."""
    labels, near = student.Y_XOR.ravel(), 0.04 * max(np.ptp(points), 2)
    for point in points:
        here = labels[np.abs(points - point).max(axis=1) < near]
        colour = "0.4" if np.ptp(here) else ORANGE if here[0] else BLUE
        box = {"boxstyle": "round,pad=0.3,rounding_size=0.7", "fc": colour, "ec": "white"}
        text = " & ".join(f"{label:g}" for label in here)
        ax.text(*point, text, ha="center", va="center", color="white", bbox=box, clip_on=True)
    if joined:
        for label, colour, style in (0, BLUE, "--"), (1, ORANGE, "-"):
            ax.plot(*points[labels == label].T, style, color=colour, linewidth=2)


def _mesh(ax, move):
    """Graph paper over the old space, as it looks after `move`."""
    along = np.linspace(-0.25, 1.25, 60)
    for level, flip in product(np.linspace(-0.25, 1.25, 13), (1, -1)):
        thread = np.column_stack([along, np.full(60, level)][::flip])
        ax.plot(*move(thread).T, color="0.8", linewidth=0.7, zorder=0)


def _ring_data():
    rng, y = np.random.default_rng(1), np.arange(120) % 2
    angle = rng.uniform(0, 2 * np.pi, 120)
    distance = np.where(y, rng.uniform(0.05, 0.6, 120), rng.uniform(1.05, 1.5, 120))
    return np.column_stack([distance * np.cos(angle), distance * np.sin(angle)]), y


def _dots(ax, points, y):
    for label, colour, marker in (0, BLUE, "o"), (1, ORANGE, "^"):
        ax.scatter(*points[y == label].T, c=colour, marker=marker, s=12, zorder=3)


def ring(student):
    _, (left, right) = _panels(2, 3.2)
    X, y = _ring_data()
    _dots(left, X, y)
    _dots(right, np.column_stack([np.degrees(np.arctan2(*X.T[::-1])), np.hypot(*X.T)]), y)
    right.axhline(0.82, color="black")
    left.set(xlabel="$x_1$", ylabel="$x_2$", title="No line will do")
    right.set(xlabel="angle", ylabel="distance from the centre", title="One line is enough")


def wiring(student):
    _, ax = plt.subplots(figsize=(7, 3), layout="constrained")
    layers = [[(x, y) for y in np.arange(n) - (n - 1) / 2] for x, n in ((0, 2), (3, 4), (6, 1))]
    for left, right in pairwise(layers):
        for start, end in product(left, right):
            style = {"color": ORANGE, "linewidth": 2.5} if end == (3, 1.5) else {"color": "0.75"}
            ax.plot(*zip(start, end, strict=True), zorder=0, **style)
    for layer, name in zip(layers, ("2 inputs", "4 hidden units", "1 output unit"), strict=True):
        ax.scatter(*np.transpose(layer), s=480, c="white", ec="black", marker="so"[layer[0][0] > 0])
        ax.text(layer[0][0], -2.3, name, ha="center")
    ax.text(0.9, 1.35, "one unit's weights:\na column of W1", ha="center", color=ORANGE)
    ax.text(4.7, 1.0, "W2", ha="center")
    ax.set(xlim=(-0.8, 6.8), ylim=(-2.5, 2.1))
    ax.axis("off")


def units(student):
    figure, axes = _panels(3)
    for ax, (u, v, c) in zip(axes, ((1, 0, -0.5), (6, 0, -3), (2, -1, -0.5)), strict=True):
        shading = _heat(ax, _plane(), _moved(student, _plane(), {"W1": [[u], [v]], "b1": [[c]]}))
        _corners(ax, student, student.X_XOR)
        ax.set(title=f"u = {u}, v = {v}, c = {c}", **OLD)
    figure.colorbar(shading, ax=axes, label="activation (black line: 0)", shrink=0.75)


def stages(student):
    _, axes = _panels(3)
    params = {"W1": np.array([[1.6, -0.6], [0.7, 1.5]]), "b1": np.array([[-0.7, -0.1]])}

    def sums(points):
        each = zip(params["W1"].T, params["b1"].T, strict=True)
        return np.column_stack([_weigh(points, *unit) for unit in each])

    moves = {
        "the inputs, X": lambda points: points,
        "the weighted sums, z1": sums,
        "your activations, a1": lambda points: _moved(student, points, params),
    }
    for ax, (title, move) in zip(axes, moves.items(), strict=True):
        _mesh(ax, move)
        _corners(ax, student, move(student.X_XOR), joined=True)
        ax.set_title(title)


def collapse(student):
    figure, axes = _panels(3)
    rng, plane = np.random.default_rng(55), _plane(-2, 2)
    W1, b1, W2, b2 = (rng.normal(size=shape) for shape in ((2, 4), (1, 4), (4, 1), (1, 1)))
    sums = np.column_stack([_weigh(plane, *unit) for unit in zip(W1.T, b1.T, strict=True)])
    scores = {
        "two layers, no tanh": _weigh(sums, W2, b2),
        "your one layer": _weigh(plane, *student.collapse_layers(W1, b1, W2, b2)),
        "two layers, with tanh": _weigh(student.hidden_layer(plane, W1, b1), W2, b2),
    }
    for ax, (title, values) in zip(axes, scores.items(), strict=True):
        shading = _heat(ax, plane, values, 4)
        ax.set(title=title, xlabel="$x_1$", ylabel="$x_2$")
    figure.colorbar(shading, ax=axes, label="output (black line: 0)", shrink=0.75)


def _new_space(ax, student, params):
    new, plane = _moved(student, student.X_XOR, params), _plane(-1.4, 1.4)
    _sides(ax, plane, _score(plane, params))
    _corners(ax, student, new, joined=True)
    ax.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), **NEW)
    return np.sum((_score(new, params) > 0) == student.Y_XOR.ravel())


def inside(student, params):
    figure, axes = _panels(3)
    for unit, values in enumerate(_moved(student, _plane(), params).T[:2]):
        _heat(axes[unit], _plane(), values)
        _corners(axes[unit], student, student.X_XOR)
        axes[unit].set(title=f"unit {unit + 1} gives $h_{unit + 1}$", **OLD)
    axes[2].set_title(f"the last cut: {_new_space(axes[2], student, params)} of 4 right")
    figure.suptitle("Brown is the positive side of each line")


def journey(student, params):
    _, axes = _panels(4, 2.3)
    titles = "before", "a third of the way", "two thirds", "after"
    for ax, title, share in zip(axes, titles, np.linspace(0, 1, 4), strict=True):

        def move(points, share=share):
            return (1 - share) * points + share * _moved(student, points, params)

        _mesh(ax, move)
        _corners(ax, student, move(student.X_XOR), joined=True)
        ax.set(title=title, xticks=[], yticks=[])
        ax.margins(0.15)


def before_and_after(student, params):
    figure, (left, right) = _panels(2, 3.2)
    _sides(left, _plane(), _score(_moved(student, _plane(), params), params))
    _corners(left, student, student.X_XOR)
    _new_space(right, student, params)
    left.set(title="before the hidden layer", **OLD)
    right.set_title("after it")
    figure.suptitle("Your network says 1 in the orange part")


def fences(student):
    """Each unit faces inwards. The output adds their reports, and cuts where most points are right."""
    _, axes = _panels(4, 2.4)
    (X, y), plane = _ring_data(), _plane(-1.7, 1.7)
    for ax, width in zip(axes, (2, 3, 6, 40), strict=True):
        angles = np.linspace(0, 2 * np.pi, width, endpoint=False)
        params = {"W1": [5 * np.cos(angles), 5 * np.sin(angles)], "b1": np.full((1, width), 4)}
        votes = _moved(student, X, params).sum(axis=1)
        cuts = np.convolve(np.sort(votes), [0.5, 0.5], "valid")
        right = ((votes > cuts[:, None]) == y).sum(axis=1)
        _sides(ax, plane, _moved(student, plane, params).sum(axis=1) - cuts[right.argmax()])
        _dots(ax, X, y)
        count = student.count_parameters([2, width, 1])
        ax.set_title(f"{width} units, {count} parameters\n{right.max()} of 120 right", fontsize=10)
        ax.set(xticks=[], yticks=[])
