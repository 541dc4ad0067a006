"""clgauge.kernel_tuner, called as scripts call Kernel Tuner."""

import importlib

import numpy as np
import pytest
from python_package import clgauge

tune_kernel = importlib.import_module("clgauge.kernel_tuner").tune_kernel
pytestmark = pytest.mark.filterwarnings("ignore::clgauge.ClgaugeWarning")

ADD = """__kernel void add(__global float* c, __global float* a, __global const float* b, int n) {
  for (int k = 0; k < tile; ++k) {
    int i = (get_group_id(0) * tile + k) * block_size_x + get_local_id(0);
    if (i < n && kernel_tuner && block_size_y == 1) c[i] = a[i] + b[i] + (tile == 3);
  }
}"""
A, B = np.random.default_rng(0).random((2, 1000), dtype=np.float32)
ARGUMENTS = [np.zeros_like(A), A, B, np.int32(1000)]
USUAL = {"grid_div_x": ["block_size_x", "tile"], "answer": [A + B, None, None, None], "quiet": True}


def tuned(parameters, **keys):
    return tune_kernel("add", ADD, 1000, ARGUMENTS, parameters, **USUAL | keys)


def test_it_returns_kernel_tuners_shapes_and_a_wrong_configuration_cannot_win():
    metrics = {"GB/s": lambda p: 12e-6 / (p["time"] / 1e3), "twice": "2 * time"}
    parameters = {"block_size_x": np.array([32, 16, 2**20]), "tile": [1, 3]}
    with pytest.warns(clgauge.ClgaugeWarning, match="2 configurations failed verification"):
        results, environment = tuned(parameters, metrics=metrics)
    assert [(one["block_size_x"], one["tile"], "__error__" in one) for one in results] == [
        (32, 1, False),
        (32, 3, True),
        (16, 1, False),
        (16, 3, True),
    ]
    best = environment["best_config"]
    assert best in results and best["twice"] == 2 * best["time"] and best["GB/s"] > 0 and best["times"]
    assert "pthread" in environment["device_name"]


@pytest.mark.parametrize(
    "restrictions",
    [
        ["block_size_x * tile == 32"],
        lambda p: p["block_size_x"] * p["tile"] == 32,
        [lambda tile, block_size_x: tile * block_size_x == 32],
    ],
)
def test_restrictions_are_strings_or_functions(restrictions):
    results, _ = tuned({"block_size_x": range(1, 300), "tile": [1, 2, 5]}, restrictions=restrictions)
    assert [(one["block_size_x"], one["tile"]) for one in results] == [(16, 2), (32, 1)]


def test_a_strategy_has_a_budget_and_a_cache_leaves_kernel_tuners_own_alone(tmp_path):
    (cache := tmp_path / "cache.json").write_text("theirs")
    keys = {"strategy": "random_sample", "strategy_options": {"max_fevals": 3}, "cache": cache}
    results, _ = tuned({"block_size_x": range(8, 99), "tile": [1]}, **keys)
    assert len(results) == 3 and cache.read_text() == "theirs" and (tmp_path / "cache.clgauge.json").exists()


def test_if_none_is_correct_it_raises():
    with pytest.raises(RuntimeError, match="no configuration was correct"):
        tuned({"block_size_x": [32], "tile": [3]})


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ({"observers": [object()]}, "observers"),
        ({"verify": print}, "verify"),
        ({"lang": "CUDA"}, "lang=CUDA"),
        ({"strategy": "pso"}, "pso"),
        ({"strategy_options": {"popsize": 3}}, "popsize"),
        ({"grid_div_x": print}, "grid_div_x"),
    ],
)
def test_what_it_lacks_is_refused_by_name(keys, name):
    with pytest.raises(clgauge.InputError, match=f"does not support .*{name}"):
        tuned({"block_size_x": [32], "tile": [1]}, **keys)
