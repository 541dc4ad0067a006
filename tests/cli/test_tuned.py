"""Using a tuning's answer."""

import csv
import io
import json

import pytest
from harness import DRIVER, KERNELS, buffer, clgauge, measure, run, tune, write_spec

SOURCE = """kernel void k(global T* out) {
  volatile float waste = 0;
  for (int i = 0; i < COST; i++) waste += 1;
  out[get_global_id(0)] = 1;
}"""
HOSTILE_NAME = '=1 "é" */ ??/'


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    keys = {"name": HOSTILE_NAME, "sizes": {"n": 64}, "global": ["n"], "local": [16]}
    keys |= {
        "parameters": {"COST": [9000, 1], "T": "float"},
        "args": [buffer("out", count="n", access="out")],
    }
    spec = write_spec(folder, SOURCE, **keys)
    tune(spec, folder / "tuned.json")
    return spec, folder / "tuned.json"


def warnings_of(details):
    return " ".join(details["warnings"])


def test_run_uses_the_winner_of_the_nearest_size(tuned):
    spec, file = tuned
    assert measure(spec).only["parameters"]["COST"] == 9000
    exact, near = measure(spec, "--tuned", file, "--set", "n=64,128").details.values()
    assert exact["parameters"]["COST"] == near["parameters"]["COST"] == 1
    assert "tuned" not in warnings_of(exact) and "tuned at n=64" in warnings_of(near)


def test_run_says_when_the_file_does_not_apply_or_is_stale(tuned, tmp_path):
    spec, file = tuned
    assert "ran untuned" in warnings_of(measure(spec, "--tuned", file, "--set", "COST=5").only)
    assert "ran untuned" in warnings_of(measure(KERNELS / "spin.json", "--tuned", file).only)
    (tmp_path / "k.json").write_text(spec.read_text())
    (tmp_path / "k.cl").write_text(SOURCE.replace("= 1;\n}", "= 2;\n}"))
    assert "has changed since" in warnings_of(measure(tmp_path / "k.json", "--tuned", file).only)


def test_the_header_is_plain_c(tuned, tmp_path):
    clgauge("export", tuned[1], "--out", tmp_path / "tuned.h")
    (tmp_path / "main.c").write_text(
        """#include <stdio.h>
        #include "tuned.h"
        #include "tuned.h"
        int main(void) {
          printf("%d %s %d %g", k1_COST, k1_tunings[0].options, k1_local_x, k1_tunings[0].size_n);
          return 0;
        }\n"""
    )
    run("cc", "-std=c89", "-pedantic", "-Wall", "-Werror", "main.c", cwd=tmp_path)
    assert run(tmp_path / "a.out").stdout == "1 -DCOST=1 -DT=float 16 64"


def test_csv_has_every_trial_as_text(tuned):
    rows = list(csv.DictReader(io.StringIO(clgauge("export", tuned[1], "--format=csv").stdout)))
    assert [(row["parameter:COST"], row["local"], row["best"]) for row in rows] == [
        ("9000", "16", "0"),
        ("1", "16", "1"),
    ]
    assert rows[0]["name"] == "'" + HOSTILE_NAME


def test_a_tuned_size_is_not_used_for_groups_of_unequal_sizes(tmp_path):
    source = "kernel void k(global float* out) { out[get_global_id(0)] = 1; }"
    keys = {"sizes": {"n": 64}, "global": ["n"], "args": [buffer("out", count="n", access="out")]}
    standard = "CL2.0" if DRIVER == "oclgrind" else "CL3.0"
    spec = write_spec(tmp_path, source, options=f"-cl-std={standard}", **keys)
    file = tmp_path / "tuned.json"
    tune(spec, file, "--budget=2")
    document = json.loads(file.read_text())
    document["tunings"][0]["best"]["local"] = [32]
    file.write_text(json.dumps(document))
    even, uneven = measure(spec, "--tuned", file, "--set", "n=96,99").details.values()
    assert even["local"] == [32] and 99 % uneven["local"][0] == 0 and "ran untuned" in warnings_of(uneven)
