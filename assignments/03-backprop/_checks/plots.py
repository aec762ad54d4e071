"""The lesson's pictures. `student` holds the notebook's own functions. Students get this file."""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#1f62b8", "#d9730d"


def network(student):
    _, ax = plt.subplots(figsize=(8, 3.4), layout="constrained")
    layers = [[(x, y) for y in np.arange(n) - (n - 1) / 2] for x, n in ((0, 2), (3, 4), (6, 1))]
    for left, right in zip(layers, layers[1:], strict=False):  # noqa: RUF007
        for start in left:
            for end in right:
                ax.plot(*zip(start, end, strict=True), color="0.75", zorder=0)
    names = "X: (N, D)", "z1, then tanh: a1 (N, H)", "z2, then sigmoid: a2 (N, 1)"
    for layer, name in zip(layers, names, strict=True):
        ax.scatter(*zip(*layer, strict=True), s=520, c="white", edgecolors="black")
        ax.text(layer[0][0], -2.25, name, ha="center")
    ax.text(1.3, 1.35, "W1, b1", ha="center")
    ax.text(4.7, 1.0, "W2, b2", ha="center")
    for y, text, style, colour in (
        (2.2, "forward: values", "->", BLUE),
        (-2.85, "backward: errors", "<-", ORANGE),
    ):
        ax.annotate("", (6, y), (0, y), arrowprops={"arrowstyle": style, "color": colour, "lw": 2})
        ax.text(3, y, text, color=colour, ha="center", va="center", backgroundcolor="white")
    ax.set(xlim=(-0.9, 7.4), ylim=(-3.2, 2.6))
    ax.axis("off")


def _boundary(ax, student, params):
    x1, x2 = np.meshgrid(*[np.linspace(-0.5, 1.5, 120)] * 2)
    grid = np.column_stack([x1.ravel(), x2.ravel()])
    output = np.reshape(student.forward(grid, params)["a2"], x1.shape)
    shading = ax.pcolormesh(x1, x2, output, cmap="PuOr_r", vmin=0, vmax=1, alpha=0.75)
    if output.min() < 0.5 < output.max():
        ax.contour(x1, x2, output, [0.5], colors="black", linewidths=1.5)
    for point, label in zip(student.X_XOR, student.Y_XOR.ravel(), strict=True):
        box = {"boxstyle": "circle", "facecolor": "white"}
        ax.text(*point, f"{label:g}", ha="center", va="center", bbox=box)
    ax.set(xlabel="$x_1$", ylabel="$x_2$", xticks=[0, 1], yticks=[0, 1], aspect="equal")
    return shading


def untrained(student):
    figure, axes = plt.subplots(1, 3, figsize=(9, 2.9), layout="constrained")
    for seed, ax in enumerate(axes, 3):
        shading = _boundary(
            ax, student, student.init_params(2, 4, 0.8, np.random.default_rng(seed))
        )
        ax.set_title(f"seed {seed}")
    figure.colorbar(shading, ax=axes, label="a2 (black line: 0.5)")


def cost(student):
    _, ax = plt.subplots(figsize=(5.5, 3), layout="constrained")
    outputs = np.linspace(0.005, 0.995, 100)
    for label, colour, style in (1.0, ORANGE, "-"), (0.0, BLUE, "--"):
        costs = [student.bce_loss(np.array([[a]]), np.array([[label]])) for a in outputs]
        ax.plot(outputs, np.ravel(costs), style, color=colour, label=f"the label is {label:g}")
    ax.set(xlabel="the prediction a2", ylabel="your bce_loss", title="Sure and wrong costs most")
    ax.legend()


def tanh_slope(student):
    _, ax = plt.subplots(figsize=(5.5, 3), layout="constrained")
    z = np.linspace(-4, 4, 400)
    ax.plot(z, np.tanh(z), color=BLUE, label="tanh")
    ax.plot(z, np.gradient(np.tanh(z), z), "--", color=ORANGE, label="its slope")
    ax.axhline(0, color="0.8", zorder=0)
    ax.set(xlabel="z1", title="The slope is the share of the error that gets through")
    ax.legend(loc="lower right")


def training(student, params, losses):
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.3), layout="constrained")
    left.plot(np.ravel(losses), color=BLUE)
    left.axhline(np.log(2), color="0.5", linestyle=":", label="ln 2: guessing")
    left.set(xlabel="step", ylabel="loss", title="Loss", ylim=(0, None))
    left.legend(loc="center left", bbox_to_anchor=(0.08, 0.65))
    figure.colorbar(_boundary(right, student, params), ax=right, label="a2 (black line: 0.5)")
    right.set_title("Decision boundary")
