"""Every command, on whichever driver the tests are pointed at. scripts/test-drivers runs this on each."""

import os
import re

import numpy as np
import pytest
from harness import DRIVER, KERNELS, ROOT, buffer, clgauge, measure, run, tune, with_fault, write_spec
from tracing import UNAWARE, Trace

PLATFORMS = {
    "pocl": "Portable Computing Language",
    "pocl7": "Portable Computing Language",
    "intel": "Intel(R) OpenCL",
    "rusticl": "rusticl",
    "oclgrind": "Oclgrind",
}
HAS_CLOCK = DRIVER != "rusticl"
ONE_SAMPLE = "--benchmark_min_time=1x"
# The simulator is a thousand times slower than the others.
SMALL_DEVICE = {"POCL_MEMORY_LIMIT": "1", "OCLGRIND_GLOBAL_MEM_SIZE": str(1 << 19)}
SPIN = """kernel void k(global uint* out) {
  uint x = get_global_id(0);
  for (int i = 0; i < STEPS; ++i) x = x * x + 1;
  out[get_global_id(0)] = x;
}"""
GROUP_SIZES = "kernel void k(global float* out) { out[get_global_id(0)] = get_local_size(0); }"


def test_devices():
    listing = clgauge("devices").stdout
    assert PLATFORMS[DRIVER] in listing
    assert DRIVER != "pocl7" or int(re.search(r"driver (\d+)", listing)[1]) >= 7


def test_a_part_of_the_profile():
    rows = "compute/(fp32|int32)$|memory/(read|triad|local)$|chase/size:16KiB|launch/(latency|start_to_end)"
    report = measure(
        f"--benchmark_filter={rows}|pinned/size:4KiB|overlap|intensity:16$", ONE_SAMPLE, env=SMALL_DEVICE
    )
    assert len(report.rows) == 12
    for name, row in report.rows.items():
        if name == "launch/start_to_end" and not HAS_CLOCK:
            assert row["skip_message"] == "the driver's event times cannot be trusted."
        else:
            assert row["verified"] == 1, name
    # No two cores reach a hundredth of this, and a placeholder of 1 ns would pass it many times over.
    assert 0 < report.rows["compute/fp32"]["flops_per_second"] < 1e14


def test_run():
    details = measure(KERNELS / "saxpy.json", "--set", "n=1021", ONE_SAMPLE).only
    assert details["status"] == "ok" and details["time_ns"] > 50
    assert HAS_CLOCK or details["clock"] == "host"


def test_tune_refuses_the_wrong_candidate(tmp_path):
    source = """#ifdef VALUE
        kernel void k(global float* out) { out[get_global_id(0)] = VALUE; }
        #endif
        kernel void plain(global float* out) { out[get_global_id(0)] = 2; }"""
    spec = write_spec(
        tmp_path, source, parameters={"VALUE": [1, 2]}, local=[16], reference={"kernel": "plain"}
    )
    tuning = tune(spec, tmp_path / "tuned.json")
    statuses = {trial["parameters"]["VALUE"]: trial["status"] for trial in tuning["trials"]}
    assert statuses == {1: "wrong_result", 2: "ok"}
    assert tuning["best"]["parameters"] == {"VALUE": 2} and tuning["best"]["verified"]


def test_ab_sees_ten_times_the_work(tmp_path):
    steps = 20 if DRIVER == "oclgrind" else 5000
    args = [buffer("out", type="uint", access="out")]
    base, new = (
        write_spec(tmp_path / str(n), SPIN, options=f"-DSTEPS={n}", args=args) for n in (steps, 10 * steps)
    )
    assert "slower" in clgauge("ab", base, new, "--budget=60s", status=1).stdout


def test_trace_capture_tune_and_apply(tmp_path):
    command = [UNAWARE, "image", 32, 1]
    alone = run(*command).stdout
    traced = Trace(tmp_path, *command, flags=["--capture", "specs", "--kernel=blur"])
    assert traced.stdout == alone and traced.calls() == {"blur": 8, "sum": 2}
    blur = traced.rows("kernels")["blur"]
    if HAS_CLOCK:
        assert blur["timed_calls"] == 8 and blur["median_ns"] > 100
    else:
        assert blur["median_ns"] is None and "placeholders of 1 ns" in traced.stderr

    spec = tmp_path / traced.rows("captures")["blur"]["spec"]
    tuning = tune(spec, tmp_path / "tuned.json", "--budget=3")
    assert tuning["best"]["verified"]
    local = [1, 1] if tuning["no_gain"] else tuning["best"]["local"]
    applied = Trace(tmp_path, *command, flags=["--apply", "tuned.json"])
    assert applied.stdout == alone and applied.rows("kernels")["blur"]["local"] == local


def test_the_driver_decides_on_groups_of_unequal_sizes(tmp_path):
    options = "-cl-std=CL2.0" if DRIVER == "oclgrind" else "-cl-std=CL3.0"
    args = [buffer("out", count=20, access="out", expect="sizes.npy")]
    spec = write_spec(tmp_path, GROUP_SIZES, options=options, args=args, local=[16], **{"global": [20]})
    np.save(tmp_path / "sizes.npy", np.float32([16] * 16 + [4] * 4))
    if DRIVER in ("intel", "oclgrind"):
        assert measure(spec).only["verified"]
    else:
        message = measure(spec, status=2).only["message"]
        assert "the driver refuses it" in message and "16 does not divide global size 20" in message


def test_the_driver_decides_on_a_required_size_over_its_stated_limit(tmp_path):
    args = [buffer("out", access="out", expect="sizes.npy")]
    spec = write_spec(tmp_path, "__attribute__((reqd_work_group_size(32, 1, 1))) " + GROUP_SIZES, args=args)
    np.save(tmp_path / "sizes.npy", np.float32([32] * 64))
    assert measure(spec, env=with_fault("understated_device")).only["verified"]
    assert tune(spec, tmp_path / "tuned.json", env=with_fault("understated_device"))["best"]["local"] == [32]
    message = measure(spec, status=2, env=with_fault("understated_device,low_limit")).only["message"]
    assert "the driver refuses it" in message and "over the device's limit of 16" in message


@pytest.mark.skipif(DRIVER == "oclgrind", reason="it would simulate for a minute")
def test_trace_of_a_program_that_waits_only_once(tmp_path):
    trace = Trace(tmp_path, UNAWARE, "batch")
    assert trace.rows("kernels")["spin"]["timed_calls"] == (8 if HAS_CLOCK else 0)
    assert ("placeholders" in trace.stderr) != HAS_CLOCK


def test_more_of_pocls_threads_than_cores():
    env = {"POCL_MAX_PTHREAD_COUNT": str(4 * os.cpu_count())}
    assert measure(KERNELS / "saxpy.json", "--set", "n=1021", ONE_SAMPLE, env=env).only["status"] == "ok"


@pytest.mark.parametrize("name, size", [("scan", "n=16384"), ("jacobi", "n=16"), ("blur", "w=16")])
def test_the_example_jobs(name, size, tmp_path):
    words = ["--set", size, "--budget=6", "--timeout=60s"]
    tuning = tune(ROOT / "examples" / name / f"{name}.json", tmp_path / "t.json", *words)
    assert all(trial["status"] == "ok" and trial["verified"] for trial in tuning["trials"])
    assert len(tuning["trials"]) >= 5
