"""Regenerate data/sweeps.json: which of 200 seeds learn XOR, under each setting that the lesson shows.

    python solutions/05-experiments/scripts/sweeps.py

The starts, activations and loss are the lesson's own. All seeds train at once, stacked along a
leading axis, so this takes under a minute. Rounding can move a count by a few on another processor:
after a run, compare the counts with those that lesson.py and questions.py quote.
"""

import json
from pathlib import Path
from types import SimpleNamespace

import jupytext
import numpy as np

UNIT = Path(__file__).resolve().parents[1]
SEEDS = range(200)
ACTIVATIONS = "tanh", "leaky_relu", "relu", "sigmoid"


def read_set_up():
    """The names in the lesson's first code cell."""
    cells = jupytext.read(UNIT / "lesson.py", fmt="py:percent").cells
    lines = next(cell.source for cell in cells if cell.cell_type == "code").splitlines()
    names = {}
    exec("\n".join(line for line in lines if not line.startswith("from selfcheck")), names)
    return SimpleNamespace(**names)


def solved(lesson, starts, activation, lr, steps):
    """For each start, with one hidden layer, whether it ends with all four points right."""
    X, y = lesson.X_XOR, lesson.Y_XOR
    curve, slope = lesson.CURVES[activation], lesson.SLOPES[activation]
    W1, b1, W2, b2 = (np.stack([start[k][key] for start in starts]) for k in (0, 1) for key in "Wb")
    for _ in range(steps):
        z1 = X @ W1 + b1
        a1 = curve(z1)
        dZ2 = lesson.logit_error(a1 @ W2 + b2, y)
        dZ1 = dZ2 * W2.swapaxes(1, 2) * slope(z1)
        W2 -= lr * (a1.swapaxes(1, 2) @ dZ2)
        b2 -= lr * dZ2.sum(axis=1, keepdims=True)
        W1 -= lr * (X.T @ dZ1)
        b1 -= lr * dZ1.sum(axis=1, keepdims=True)
    return ((curve(X @ W1 + b1) @ W2 + b2 > 0) == y).all(axis=(1, 2))


def sweeps(lesson):
    def bold(width=4, activation="tanh", lr=0.5, scale=0.8):
        generators = map(np.random.default_rng, SEEDS)
        starts = [lesson.draw_layers([2, width, 1], scale, rng) for rng in generators]
        return solved(lesson, starts, activation, lr, 4000)

    def timid(activation):
        starts = [lesson.timid_start([2, 4, 1], seed) for seed in SEEDS]
        return solved(lesson, starts, activation, 0.1, 10001)

    def table(title, varied, values, run):
        """A row has a character for each seed: 1 if it was solved."""
        rows = {str(value): "".join(map(str, run(value).astype(int))) for value in values}
        print(f"{title}, by {varied}:", {value: row.count("1") for value, row in rows.items()})
        return {"title": title, "varied": varied, "rows": rows}

    tanh, units = "Bold recipe, tanh", "hidden units"
    return {
        "width": table(tanh, units, (1, 2, 3, 4, 8), bold),
        "rate": table(tanh, "learning rate", (0.05, 0.5, 2, 5, 10, 20), lambda lr: bold(lr=lr)),
        "scale": table(tanh, "size of the weights", (0, 0.1, 0.8, 3, 10), lambda s: bold(scale=s)),
        "timid": table("Timid recipe", "activation", ACTIVATIONS, timid),
        "bold": table("Bold recipe", "activation", ACTIVATIONS, lambda name: bold(4, name)),
        "relu_width": table("Bold recipe, ReLU", units, (2, 4, 8, 16), lambda n: bold(n, "relu")),
    }


if __name__ == "__main__":
    (UNIT / "data" / "sweeps.json").write_text(json.dumps(sweeps(read_set_up()), indent=1) + "\n")
