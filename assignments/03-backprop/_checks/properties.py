"""What must hold for any input. Students get this file, so it may not contain a solution."""

import numpy as np


def _close(one, other, what):
    assert np.shape(one) == np.shape(other), f"{what}: shapes {np.shape(one)}, {np.shape(other)}"
    assert np.allclose(one, other, rtol=1e-3, atol=1e-5), (
        f"{what}: {np.round(one, 4).tolist()} against {np.round(other, 4).tolist()}"
    )


def _network(draw):
    n, d, h = draw.size(3), draw.size(2), draw.size(3)
    X, y = draw.array("X", (n, d)), draw.array("y", (n, 1), [0, 1])
    shapes = {"W1": (d, h), "b1": (1, h), "W2": (h, 1), "b2": (1, 1)}
    return X, y, {name: draw.array(name, shape, scale=0.5) for name, shape in shapes.items()}


def _loss(student, X, y, params):
    return np.ravel(student.bce_loss(student.forward(X, params)["a2"], y))[0]


def _match_slopes(student, X, y, params, grads, names):
    """One nudge for each parameter, with a different weight on every entry."""
    for name in names:
        direction = np.linspace(1, 2, params[name].size).reshape(params[name].shape)
        up, down = (params | {name: params[name] + h * direction} for h in (1e-5, -1e-5))
        measured = (_loss(student, X, y, up) - _loss(student, X, y, down)) / 2e-5
        claimed = np.sum(grads[f"d{name}"] * direction)
        _close(claimed, measured, f"The slope that d{name} predicts, and the one measured")


def sigmoid_is_symmetric(student, draw):
    """sigmoid(z) and sigmoid(-z) add up to 1."""
    z = draw.array("z", (draw.size(),), scale=4)
    _close(np.add(student.sigmoid(z), student.sigmoid(-z)), np.ones_like(z), "Their sum, and 1")


def samples_are_independent(student, draw):
    """A sample gets the same output alone as in a batch."""
    X, _, params = _network(draw)
    alone, together = student.forward(X[-1:], params), student.forward(X, params)
    _close(alone["a2"], together["a2"][-1:], "The last sample alone, and in the batch")


def loss_is_a_mean(student, draw):
    """The loss is never negative, and repeating every sample leaves it as it is."""
    n = draw.size()
    a2, y = draw.array("a2", (n, 1), [0.5, 0.25, 0.75, 0.125]), draw.array("y", (n, 1), [0, 1])
    once, twice = student.bce_loss(a2, y), student.bce_loss(a2.repeat(2, 0), y.repeat(2, 0))
    assert np.all(np.asarray(once) >= 0), f"The loss is {once}."
    _close(once, twice, "Each sample once, and twice")


def output_gradient_is_the_slope(student, draw):
    """dW2 and db2 say how your own loss changes when W2 or b2 is nudged."""
    X, y, params = _network(draw)
    grads = student.output_gradient(student.forward(X, params), y)
    _match_slopes(student, X, y, params, grads, ["W2", "b2"])


def hidden_gradient_is_the_slope(student, draw):
    """dW1 and db1 say how your own loss changes when W1 or b1 is nudged."""
    X, y, params = _network(draw)
    cache = student.forward(X, params)
    error = student.output_gradient(cache, y)["dZ2"]
    grads = student.hidden_gradient(X, cache, error, params["W2"])
    _match_slopes(student, X, y, params, grads, ["W1", "b1"])


def update_goes_against_the_gradient(student, draw):
    """A parameter falls where its gradient is positive, and rises where it is negative."""
    params = {name: draw.array(name, (1, 1)) for name in ("W1", "b1", "W2", "b2")}
    grads = {f"d{name}": draw.array(f"d{name}", (1, 1)) for name in params}
    new = student.update(params, grads, draw.choice("lr", [1.0, 0.25]))
    for name, old in params.items():
        moved, wanted = np.sign(new[name] - old), -np.sign(grads[f"d{name}"])
        assert np.array_equal(moved, wanted), f"{name} went from {old.item():g} to {new[name]}."


def training_can_be_resumed(student, draw):
    """Training for two steps is the same as training for one step, twice."""
    X, y, params = _network(draw)
    both, losses = student.train(X, y, params, 0.5, 2)
    halfway, _ = student.train(X, y, params, 0.5, 1)
    resumed, last = student.train(X, y, halfway, 0.5, 1)
    _close(losses[-1], last[-1], "The last loss in one run, and in two")
    for name in params:
        _close(both[name], resumed[name], f"{name} after one run, and after two")
