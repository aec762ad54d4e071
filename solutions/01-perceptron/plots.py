"""The lesson's pictures. `student` holds the notebook's own functions. Students get this file."""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#1f62b8", "#d9730d"
SHADES = ["#dde8f6", "#fbe4cc"]
KEY = "it says 1 in the orange part, and 0 in the blue"


def _panels(rows, columns, size):
    figsize = size * columns + 0.3, (size + 0.25) * rows + 0.55
    figure, axes = plt.subplots(rows, columns, figsize=figsize, layout="constrained")
    return figure, np.ravel(axes)


def _gates(student):
    return {"AND": student.Y_AND, "OR": student.Y_OR, "XOR": student.Y_XOR}


def _corners(ax, X, y, axes=True):
    for point, label in zip(X, y, strict=True):
        box = {"boxstyle": "circle", "facecolor": ORANGE if label else BLUE, "edgecolor": "white"}
        ax.text(*point, f"{label:g}", ha="center", va="center", color="white", bbox=box)
    ax.set(xlim=(-0.6, 1.6), ylim=(-0.6, 1.6), xticks=[], yticks=[], aspect="equal")
    if axes:
        ax.set(xlabel="$x_1$", ylabel="$x_2$", xticks=[0, 1], yticks=[0, 1])


def _ring(ax, point):
    ax.scatter(*point, s=620, facecolors="none", edgecolors="black", linewidths=1.5, zorder=4)


def _sides(ax, student, w, b, low=-0.6, high=1.6):
    """Shade the plane by the student's predictions, and draw the line between the two sides."""
    w, b = np.ravel(w).astype(float), float(np.ravel(b)[0])
    x1, x2 = np.meshgrid(*[np.linspace(low, high, 120)] * 2)
    said = student.perceptron_predict(np.column_stack([x1.ravel(), x2.ravel()]), w, b)
    ax.contourf(x1, x2, np.reshape(said, x1.shape) > 0, [-1, 0.5, 2], colors=SHADES)
    ax.set(xlim=(low, high), ylim=(low, high), aspect="equal")
    if w.any() and np.isfinite([*w, b]).all():
        foot = -b * w / np.sum(w**2)
        ax.axline(foot, foot + np.array([-w[1], w[0]]), color="black", linewidth=1.5)


def _values(w, b):
    return f"w = ({w[0] + 0.0:g}, {w[1] + 0.0:g}), b = {np.ravel(b)[0] + 0.0:g}"


def _right(student, X, y, w, b):
    return np.ravel(student.perceptron_predict(X, np.array(w, float), b)) == y


def _after(student, y, visits):
    """w and b after so many visits to a sample: one epoch on the rows written out that far."""
    rows = np.arange(visits) % 4
    w, b, _ = student.train_perceptron(student.X_GATE[rows], y[rows], 1.0, 1)
    return np.append(w, b)


def _moment(ax, student, y, visit, state):
    _sides(ax, student, state[:2], state[2])
    _corners(ax, student.X_GATE, y, axes=False)
    _ring(ax, student.X_GATE[visit % 4])
    ax.set_title(f"epoch {visit // 4 + 1}\n{_values(state[:2], state[2])}", fontsize=9)


def gates(student):
    _, axes = _panels(1, 3, 2.5)
    for ax, (name, y) in zip(axes, _gates(student).items(), strict=True):
        _corners(ax, student.X_GATE, y)
        ax.set_title(name)


def lines(student):
    figure, axes = _panels(1, 4, 2.3)
    cases = {
        "a line": ([2, -1], -1),
        "other weights turn it": ([1, -2], -1),
        "another bias slides it": ([2, -1], 1),
        "all signs changed": ([-2, 1], 1),
    }
    for ax, (title, (w, b)) in zip(axes, cases.items(), strict=True):
        _sides(ax, student, w, b, -2, 2)
        foot = -b * np.array(w) / 5
        ax.arrow(*foot, *np.array(w) / 2.5, width=0.04, color="black", length_includes_head=True)
        ax.text(*foot + np.array(w) / 1.9, "w", ha="center", va="center")
        ax.set(xlabel="$x_1$", ylabel="$x_2$", xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        ax.set_title(f"{title}\n{_values(w, b)}", fontsize=10)
    figure.suptitle(f"Your perceptron_predict: {KEY}")


def attempt(student, w, b, y):
    _, [ax] = _panels(1, 1, 3.2)
    _sides(ax, student, w, b)
    _corners(ax, student.X_GATE, y)
    right = _right(student, student.X_GATE, y, w, b)
    for point in student.X_GATE[~right]:
        _ring(ax, point)
    ax.set_title(f"{right.sum()} of 4 are right" + ("" if right.all() else "; rings mark the rest"))


def one_sample(student):
    figure, axes = _panels(1, 4, 2.2)
    w, b, x = [2.0, -1.0], -1.0, [0.0, 1.0]
    for shown, ax in enumerate(axes):
        _sides(ax, student, w, b)
        _corners(ax, [x], [1])
        ax.set_title(f"{f'call {shown}' if shown else 'start'}\n{_values(w, b)}", fontsize=10)
        w, b = student.perceptron_update(np.array(w), float(np.sum(b)), np.array(x), 1.0, 0.75)
    figure.suptitle("Your perceptron_update, with lr = 0.75")


def learning(student, y, name):
    states = [np.zeros(3), *(_after(student, y, visits) for visits in range(1, 41))]
    moves = [i for i in range(40) if not np.array_equal(states[i], states[i + 1])][:15]
    figure, axes = _panels(max(1, -(-len(moves) // 5)), 5, 1.85)
    for ax, visit in zip(axes, moves, strict=False):
        _moment(ax, student, y, visit, states[visit + 1])
    for ax in axes[len(moves) :]:
        ax.axis("off")
    figure.suptitle(f"Learning {name}: {KEY}")


def clouds(student):
    figure, axes = _panels(1, 3, 2.8)
    along, across = np.random.default_rng(0).uniform([-1.4, 0], [1.4, 0.9], (60, 2)).T
    y = np.arange(60) % 2 * 1.0
    for ax, gap in zip(axes, (0.8, 0.2, 0.02), strict=True):
        offset = np.where(y, 1, -1) * (across - across.min() + gap / 2) + 0.6
        X = np.column_stack([0.8 * along + 0.6 * offset, 0.8 * offset - 0.6 * along])
        w, b, counts = student.train_perceptron(X, y, 1.0, 40)
        _sides(ax, student, w, b, -1.7, 2.4)
        for label, colour, marker in (0, BLUE, "o"), (1, ORANGE, "^"):
            ax.scatter(*X[y == label].T, c=colour, marker=marker, s=16)
        ax.set(xticks=[], yticks=[])
        ax.set_title(f"gap {gap:g}: {np.sum(counts):g} updates were made", fontsize=10)
    figure.suptitle("Your train_perceptron, after 40 epochs")


def mistakes(student, lr, epochs):
    _, (early, late) = plt.subplots(
        1, 2, figsize=(8, 3), sharey=True, width_ratios=(3, 1), layout="constrained"
    )
    styles = (BLUE, "o-"), ("0.35", "s--"), (ORANGE, "^-")
    for (name, y), (colour, style) in zip(_gates(student).items(), styles, strict=True):
        counts = np.ravel(student.train_perceptron(student.X_GATE, y, lr, epochs)[2])
        numbers = np.arange(1, len(counts) + 1)
        for ax, part in (early, slice(12)), (late, slice(-4, None)):
            ax.plot(numbers[part], counts[part], style, color=colour, label=name, markersize=5)
            ax.set(xticks=numbers[part], xlabel="epoch")
    early.set(ylabel="mistakes", yticks=range(5), title="Mistakes made during each epoch")
    late.set_title("Much later")
    early.legend(loc="center right")


def cycle(student):
    figure, axes = _panels(2, 4, 2)
    for visit, ax in enumerate(axes, 8):
        _moment(ax, student, student.Y_XOR, visit, _after(student, student.Y_XOR, visit + 1))
    figure.suptitle("XOR with lr = 1, just after the update for the ringed sample")


def diagonals(student):
    _, [ax] = _panels(1, 1, 3)
    for label, colour, style in (0, BLUE, "--"), (1, ORANGE, "-"):
        ax.plot(*student.X_GATE[label == student.Y_XOR].T, style, color=colour, linewidth=2)
    _corners(ax, student.X_GATE, student.Y_XOR)
    ax.text(0.5, 0.5, "?", ha="center", va="center", bbox={"boxstyle": "circle", "fc": "white"})
    ax.set_title("XOR")


def all_gates(student):
    figure, axes = plt.subplots(2, 8, figsize=(10, 3.3), layout="constrained")
    learned = 0
    for ax, y in zip(axes.flat, np.array(list(product([0.0, 1.0], repeat=4))), strict=True):
        w, b, _ = student.train_perceptron(student.X_GATE, y, 1.0, 20)
        _sides(ax, student, w, b)
        _corners(ax, student.X_GATE, y, axes=False)
        if _right(student, student.X_GATE, y, w, b).all():
            learned += 1
        else:
            ax.set_title("not learned", fontsize=10, fontweight="bold")
    figure.suptitle(f"After 20 epochs, your perceptron has learned {learned} of the 16 gates")


def smooth_neuron(student):
    """Drawn backwards, from each output to the score that gives it."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.3), layout="constrained")
    outputs = np.linspace(0.002, 0.998, 300)
    left.plot(np.log(outputs / (1 - outputs)), outputs, color=BLUE, label="sigmoid neuron")
    left.plot([-6, 0, 0, 6], [0, 0, 1, 1], "--", color="0.4", label="perceptron")
    left.set(xlabel="score", ylabel="output", yticks=[0, 0.5, 1], title="Output against score")
    left.legend(loc="upper left")
    x1, x2 = np.meshgrid(*[np.linspace(-0.6, 1.6, 20)] * 2)
    levels = np.linspace(0.1, 0.9, 9)
    scores = np.log(levels / (1 - levels))
    bands = right.contourf(x1, x2, 3 * x1 + 2 * x2 - 3.5, scores, cmap="PuOr_r", extend="both")
    _corners(right, student.X_GATE, student.Y_XOR)
    right.set_title("Output over the plane")
    bar = figure.colorbar(bands, ax=right, label="output")
    bar.set_ticks(scores[::2], labels=[f"{level:.1f}" for level in levels[::2]])
