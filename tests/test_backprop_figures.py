"""The reference reproduces the figures that the lesson quotes."""

import numpy as np


def test_the_bold_start(unit):
    ref = unit.reference.functions
    start = ref.init_params(2, 4, 0.8, np.random.default_rng(5))
    params, losses = ref.train(ref.X_XOR, ref.Y_XOR, start, 0.5, 4000)
    printed = [f"{losses[step - 1]:.6f}" for step in (1, 10, 100, 1000, 2000, 4000)]
    assert printed == ["0.827900", "0.708057", "0.167641", "0.004658", "0.002168", "0.001043"]
    outputs = ref.forward(ref.X_XOR, params)["a2"].ravel()
    assert [f"{a:.4f}" for a in outputs] == ["0.0001", "0.9985", "0.9990", "0.0015"]


def test_the_timid_start(unit):
    ref = unit.reference.functions
    start = ref.init_params(2, 4, 0.1, np.random.RandomState(42))
    assert np.allclose(ref.forward(ref.X_XOR, start)["a2"], 0.5, atol=0.01)
    params, losses = ref.train(ref.X_XOR, ref.Y_XOR, start, 0.1, 10001)
    assert [f"{losses[step]:.6f}" for step in (0, 5000, 10000)] == [
        "0.693202",
        "0.692421",
        "0.006108",
    ]
    assert ref.forward(ref.X_XOR, params)["a2"].round().ravel().tolist() == [0, 1, 1, 0]


def test_the_unlucky_start_stalls(unit):
    ref = unit.reference.functions
    start = ref.init_params(2, 2, 0.8, np.random.default_rng(1))
    assert ref.train(ref.X_XOR, ref.Y_XOR, start, 0.5, 4000)[1][-1] > 0.3


def test_the_secret_run_is_as_hard_as_the_public_one(unit):
    ref = unit.reference.functions
    for secret in "abc":
        args = unit.hidden_steps(secret)["xor_convergence"].examples[0].args
        assert not np.isin(args["X"], (0, 1)).all()
        assert f"{ref.train(**args)[1][-1]:.6f}" == "0.001043"
