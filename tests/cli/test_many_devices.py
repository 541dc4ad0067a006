"""One search on several devices, and on real MPI ranks on this machine."""

import contextlib
import json
import os
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest
from harness import (
    BUILD,
    CLGAUGE,
    KERNELS,
    MPIRUN,
    clgauge,
    journalled,
    run,
    start,
    strict_json,
    tune,
    wait_until,
    with_fault,
    write_spec,
)

TWINS = {"POCL_DEVICES": "pthread pthread"}
UNLIKE = {"POCL_DEVICES": "pthread basic"}
TRANSPOSE = KERNELS / "transpose.json"
# Open MPI keeps memory to the end.
LEAKS_ALLOWED = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}
needs_mpi = pytest.mark.skipif(
    not (BUILD / "clgauge-mpi").exists() or not shutil.which("mpirun"), reason="MPI is not installed"
)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "tuned.json"


def on_ranks(count, *words, env=None, **keywords):
    return run(*MPIRUN, "-n", count, CLGAUGE, "tune", *words, env=LEAKS_ALLOWED | (env or {}), **keywords)


def tuning_in(out):
    return strict_json(out.read_text(), "tune")["tunings"][0]


def assert_each_once(out, count):
    times_measured = Counter(json.dumps(trial["parameters"]) for trial in journalled(out))
    assert list(times_measured.values()) == [1] * count and len(tuning_in(out)["trials"]) == count


# The layer calls the devices GPUs, which measure at the same time.
@pytest.mark.parametrize("env", [{}, with_fault("gpu")], ids=["cpu", "gpu"])
def test_identical_devices_share_a_search(env, out):
    tuning = tune(TRANSPOSE, out, "--devices=all", "--set", "SKEW=0", "--budget=10m", env=TWINS | env)
    assert_each_once(out, 9)
    assert {trial["measured_on"] for trial in tuning["trials"]} == {"device 0", "device 1"}
    assert tuning["best"]["verified"] and tuning["device"]["index_in_platform"] == 0


def test_the_local_sizes_of_one_build_reach_every_gpu(out):
    env = TWINS | with_fault("gpu") | {"POCL_MAX_WORK_GROUP_SIZE": "32"}
    tuning = tune(KERNELS / "saxpy.json", out, "--devices=0,1", "--set", "n=1021", env=env)
    assert {trial["measured_on"] for trial in tuning["trials"]} == {"device 0", "device 1"}


def test_unlike_devices_are_refused_by_name():
    message = clgauge("tune", TRANSPOSE, "--devices=0,1", env=UNLIKE, status=2).stderr
    assert "unlike devices" in message and "basic-" in message and "pthread-" in message


def test_the_plain_program_needs_no_mpi(tmp_path):
    assert "libmpi" not in run("ldd", CLGAUGE).stdout
    alone = shutil.copy(CLGAUGE, tmp_path)
    in_job = {"OMPI_COMM_WORLD_SIZE": "2"}
    assert "clgauge-mpi cannot be started" in run(alone, "tune", TRANSPOSE, env=in_job, status=2).stderr
    assert "1 of 18" in run(alone, "tune", TRANSPOSE, "--no-mpi", "--budget=1", env=in_job).stdout


@needs_mpi
def test_three_ranks_cover_the_transpose_case(out):
    assert on_ranks(3, TRANSPOSE, "--out", out, env=TWINS).stdout.count("Best:") == 1
    assert_each_once(out, 18)
    trials = tuning_in(out)["trials"]
    assert all(trial["verified"] for trial in trials)
    assert {trial["measured_on"] for trial in trials} == {f"rank {r}, device {r % 2}" for r in range(3)}


@needs_mpi
def test_three_ranks_get_through_the_faults_case(out):
    on_ranks(3, KERNELS / "faults.json", "--out", out, "--timeout=2s")
    assert_each_once(out, 9)
    by_mode = sorted(tuning_in(out)["trials"], key=lambda trial: trial["parameters"]["MODE"])
    assert [trial["status"] for trial in by_mode] == [
        *("ok", "timeout", "crashed", "wrong_result", "build_failed"),
        *("out_of_bounds", "wrong_result", "wrong_result", "ok"),
    ]


@needs_mpi
@pytest.mark.parametrize("victim", [0, 2])
def test_a_killed_rank_loses_nothing(victim, tmp_path, out):
    source = "kernel void k(global float* out) { out[get_global_id(0)] = 1; }"
    spec = write_spec(tmp_path, source, local=[8], parameters={"P": "range(20)"})
    job = start(*MPIRUN, "-n", 3, CLGAUGE, "tune", spec, "--out", out, env=os.environ | LEAKS_ALLOWED)
    try:
        wait_until(lambda: len(journalled(out)) >= 2)
        for rank in Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split():
            if f"\0OMPI_COMM_WORLD_RANK={victim}\0".encode() in Path(f"/proc/{rank}/environ").read_bytes():
                os.kill(int(rank), signal.SIGKILL)
        job.communicate(timeout=60)
    finally:
        with contextlib.suppress(ProcessLookupError):
            job.terminate()
    earlier = journalled(out)
    assert job.returncode != 0 and len(earlier) < 20

    on_ranks(3, spec, "--out", out)
    assert_each_once(out, 20)
    assert journalled(out)[: len(earlier)] == earlier and tuning_in(out)["resumed"] == len(earlier)
    assert {trial["status"] for trial in journalled(out)} == {"ok"}


@needs_mpi
@pytest.mark.parametrize(
    "words, status, expected",
    [
        ([TRANSPOSE, "--device=basic"], 2, "unlike devices"),
        ([TRANSPOSE, "--device=abacus"], 3, "rank 1 on "),
        ([KERNELS / "saxpy.json"], 2, "add --no-mpi"),
    ],
)
def test_a_rank_that_does_not_fit_ends_the_job(words, status, expected):
    result = on_ranks(
        1, TRANSPOSE, "--device=pthread", ":", "-n", 1, CLGAUGE, "tune", *words, env=UNLIKE, status=status
    )
    assert result.stderr.count(expected) == 1
