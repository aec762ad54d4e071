"""The lesson's pictures. `student` holds the notebook's own functions. Students get this file."""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE, GREEN, GREY = "#1f62b8", "#d9730d", "#1b8a5a", "0.55"


def _panels(count, height=3.2, **options):
    size = 9 if count > 1 else 6.5, height
    return plt.subplots(1, count, figsize=size, layout="constrained", **options)[1]


def _values_and_slopes(z, curves):
    left, right = _panels(2)
    for name, values, slopes, colour, style in curves:
        left.plot(z, values, style, color=colour, label=name)
        right.plot(z, slopes, style, color=colour)
    for ax, title in (left, "Values: what goes forward"), (right, "Slopes: what comes back"):
        ax.axhline(0, color="0.85", zorder=0)
        ax.axvline(0, color="0.85", zorder=0)
        ax.set(xlabel="z", title=title)
    left.legend(loc="upper left")


def s_curves(student):
    z = np.linspace(-6, 6, 401)
    curves = [
        ("sigmoid", student.sigmoid(z), student.sigmoid_derivative(z), BLUE, "-"),
        ("tanh", np.tanh(z), student.tanh_derivative(z), ORANGE, "--"),
    ]
    _values_and_slopes(z, curves)


def rectifiers(student):
    z = np.linspace(-3, 2, 400)
    leaky = student.leaky_relu(z, 0.1), student.leaky_relu_derivative(z, 0.1)
    smooth = student.gelu(z)
    curves = [
        ("ReLU", student.relu(z), student.relu_derivative(z), GREEN, "-"),
        ("Leaky ReLU, alpha = 0.1", *leaky, ORANGE, "--"),
        ("GELU", smooth, np.gradient(smooth, z), BLUE, "-."),
    ]
    _values_and_slopes(z, curves)


def _error_sizes(curve, slope, gain, layers=20, width=100):
    """The size of a random error, which starts at 1, after each layer that it crosses."""
    rng = np.random.default_rng(0)
    signal, error = rng.normal(size=(2, width, 50))
    visited = []
    for weights in rng.normal(0, gain / width**0.5, (layers, width, width)):
        sums = weights.dot(signal)
        visited.append((weights, np.asarray(slope(sums), float)))
        signal = curve(sums)
    sizes = [np.linalg.norm(error)]
    for weights, slopes in reversed(visited):
        error = weights.T.dot(slopes * error)
        sizes.append(np.linalg.norm(error))
    return np.array(sizes) / sizes[0]


def depth(student, with_relu=False):
    networks = [
        ("sigmoid", student.sigmoid, student.sigmoid_derivative, 1, BLUE, "-"),
        ("tanh", np.tanh, student.tanh_derivative, 1, ORANGE, "--"),
    ]
    if with_relu:
        networks += [
            ("ReLU", student.relu, student.relu_derivative, 1, GREEN, ":"),
            ("ReLU, weights × √2", student.relu, student.relu_derivative, 2**0.5, GREEN, "-."),
        ]
    ax = _panels(1, 3.6)
    for name, curve, slope, gain, colour, style in networks:
        sizes = _error_sizes(curve, slope, gain)
        ax.semilogy(sizes, style, color=colour, label=f"{name}: ends at {sizes[-1]:.2g}")
    ax.set(xlabel="layers crossed on the way back", xticks=range(0, 21, 5))
    ax.set(ylabel="size of the error", title="How much of the error gets through")
    ax.legend(loc="lower left")


def _fit_one_unit(curve, slope, start, x, target):
    line, inputs, losses = np.array(start, float), np.array([x, np.ones_like(x)]), []
    for _ in range(300):
        sums = line.dot(inputs)
        miss = curve(sums) - target
        losses.append(np.square(miss).mean())
        line = line - 0.5 * (inputs * miss * slope(sums)).mean(axis=1)
    return line.dot(inputs), losses


def dead_unit(student, w, b, alpha):
    x = np.linspace(0, 1, 9)
    target = 0.3 + x
    leaky = (
        lambda z: student.leaky_relu(z, alpha),
        lambda z: student.leaky_relu_derivative(z, alpha),
    )
    left, right = _panels(2, 3.4)
    left.plot(x, target, "o", color="black", label="targets")
    left.plot(x, w * x + b, color="0.8", linewidth=7, label="z at the start")
    for name, functions, colour, style in (
        ("ReLU", (student.relu, student.relu_derivative), GREEN, "-"),
        ("Leaky ReLU", leaky, ORANGE, "--"),
    ):
        sums, losses = _fit_one_unit(*functions, (w, b), x, target)
        left.plot(x, sums, style, color=colour, label=f"z at the end, {name}")
        right.plot(losses, style, color=colour, label=name)
    left.axhline(0, color=GREY, linewidth=0.8)
    left.set(xlabel="the input x", ylabel="z", title="Below 0, the unit is off")
    left.set_ylim(top=max(2.4, left.get_ylim()[1]))
    left.legend(loc="upper left", fontsize="small")
    right.set(xlabel="step", ylabel="mean squared error", title="Loss")
    right.legend(loc="center right")


def shares(student, scores):
    scores = np.array(scores, float)
    cases = {"the scores": scores, "plus 1000": scores + 1000, "times 3": scores * 3}
    axes = _panels(3, 2.8, sharey=True)
    for ax, (name, row) in zip(axes, cases.items(), strict=True):
        bars = ax.bar(range(len(row)), np.ravel(student.softmax(row[None])), color=BLUE)
        ax.bar_label(bars, fmt="%.3f")
        ax.set_xticks(range(len(row)), [f"{score:g}" for score in row])
        ax.set(xlabel="score", title=name, xlim=(-0.6, len(row) - 0.4), ylim=(0, 1.1))
    axes[0].set_ylabel("your softmax")


def secants(student):
    p = np.linspace(0.3, 1.7, 200)
    cases = ("One-sided", [1, 1.5]), ("Central", [0.5, 1.5])
    axes = _panels(2, sharey=True)
    for ax, (title, ends) in zip(axes, cases, strict=True):
        ax.plot(p, p**3, color=GREY, label="f")
        ax.plot(p, 3 * p - 2, ":", color=BLUE, label="the true slope at p")
        ax.plot(ends, np.power(ends, 3), "o-", color=ORANGE, label="the measured slope")
        ax.set_xticks([0.5, 1, 1.5], ["p - h", "p", "p + h"])
        ax.set(title=title, yticks=[])
    axes[0].legend()


def step_size(student):
    points, steps = np.linspace(0.2, 1.4, 7), np.logspace(-13, -1, 49)
    true = np.cos(points)
    one_sided = [(np.sin(points + h) - np.sin(points)) / h for h in steps]
    central = [
        student.numerical_gradient(lambda z: np.sin(z).sum(), points.copy(), h) for h in steps
    ]
    ax = _panels(1, 3.6)
    for name, slopes, colour, style in (
        ("one-sided", one_sided, ORANGE, "--"),
        ("your numerical_gradient", central, BLUE, "-"),
    ):
        ax.loglog(steps, np.abs(slopes - true).max(axis=1), style, color=colour, label=name)
    ax.axvline(1e-5, color="0.8", zorder=0)
    ax.set(xlabel="h", ylabel="largest error", title="Too small: rounding. Too large: the bend.")
    ax.legend(loc="lower left")
