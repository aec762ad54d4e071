"""What must hold for any input. Students get this file, so it may not contain a solution."""

from itertools import pairwise

import numpy as np


def _close(one, other, what):
    assert np.shape(one) == np.shape(other), f"{what}: shapes {np.shape(one)}, {np.shape(other)}"
    assert np.allclose(one, other, rtol=1e-3, atol=1e-5), (
        f"{what}: {np.round(one, 4).tolist()} against {np.round(other, 4).tolist()}"
    )


def _network(draw):
    """Only smooth activations: at ReLU's corner, a measured slope would depend on the side."""
    n, sizes = draw.size(3), [draw.size(2) for _ in range(draw.size(3))] + [1]
    X, y = draw.array("X", (n, sizes[0])), draw.array("y", (n, 1), [0, 1])
    layers = [
        {"W": draw.array(f"W[{k}]", shape), "b": draw.array(f"b[{k}]", (1, shape[1]))}
        for k, shape in enumerate(pairwise(sizes))
    ]
    return X, y, layers, draw.choice("activation", ["tanh", "sigmoid"])


def _logits(student, X, layers, name):
    return np.asarray(student.forward_layers(X, layers, name)[-1]["z"])


def samples_are_independent(student, draw):
    """A sample gets the same logit alone as in a batch."""
    X, _, layers, name = _network(draw)
    alone, together = _logits(student, X[-1:], layers, name), _logits(student, X, layers, name)
    _close(alone, together[-1:], "The last sample alone, and in the batch")


def gradients_are_slopes(student, draw):
    """With dZ all ones, dW and db say how the sum of your logits changes when W or b is nudged."""
    X, y, layers, name = _network(draw)
    cache = student.forward_layers(X, layers, name)
    grads = student.backward_layers(cache, layers, np.ones_like(y), name)
    for k, layer in enumerate(layers):
        for key, values in layer.items():
            direction = np.linspace(1, 2, values.size).reshape(values.shape)
            nudged = (layer | {key: values + h * direction} for h in (1e-5, -1e-5))
            up, down = (
                _logits(student, X, [*layers[:k], n, *layers[k + 1 :]], name) for n in nudged
            )
            claimed, measured = np.sum(grads[k][f"d{key}"] * direction), np.sum(up - down) / 2e-5
            _close(
                claimed,
                measured,
                f"Layer {k}: the slope that d{key} predicts, and the one measured",
            )


def training_can_be_resumed(student, draw):
    """Training for two steps is the same as training for one step, twice."""
    X, y, layers, name = _network(draw)
    both, _ = student.fit(X, y, layers, name, 0.5, 2)
    halfway, _ = student.fit(X, y, layers, name, 0.5, 1)
    resumed, _ = student.fit(X, y, halfway, name, 0.5, 1)
    for k in range(len(layers)):
        for key in "W", "b":
            _close(
                both[k][key], resumed[k][key], f"{key} of layer {k} after one run, and after two"
            )


def later_losses_change_nothing(student, draw):
    """Once a run has been below the goal, what happens afterwards doesn't change the answer."""
    losses = [*draw.array("before", (draw.size(),), [1, 0.5, 0.25]).tolist(), 0.25]
    longer = losses + draw.array("afterwards", (draw.size(),), [1, 0.125]).tolist()
    short, long = student.first_below(losses, 0.5), student.first_below(longer, 0.5)
    _close(short, long, f"With goal 0.5, for {losses} and for {longer}")


def flipped_labels_flip_the_accuracy(student, draw):
    """The accuracies on y and on the opposite labels add up to 1."""
    X, y, layers, name = _network(draw)
    total = sum(np.sum(student.network_accuracy(X, labels, layers, name)) for labels in (y, 1 - y))
    _close(total, 1, "Their sum, and 1")


def runs_are_independent(student, draw):
    """Two runs from the same start end at the same loss."""
    X, y, layers, name = _network(draw)
    outcome = student.sweep_starts(X, y, [layers, layers], name, 0.5, 2)
    first, second = outcome["final_losses"]
    _close(first, second, "The first run, and the second")
