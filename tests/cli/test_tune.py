"""The search, and what it survives."""

import re

import pytest
from harness import BUILD, KERNELS, ROOT, buffer, clgauge, run, tune, with_fault, write_spec

FAULTS = KERNELS / "faults.json"
SAXPY = KERNELS / "saxpy.json"
FEW_LOCAL_SIZES = {"POCL_MAX_WORK_GROUP_SIZE": "32"}
# COST sets the time; the result is the same unless WRONG is set.
COSTLY = """kernel void k(global float* out) {
  volatile float waste = 0;
  for (int i = 0; i < COST; i++) waste += 1;
  out[get_global_id(0)] = get_global_id(0) + (COST == 7);
}"""


@pytest.fixture
def out(tmp_path):
    return tmp_path / "tuned.json"


def statuses_by(tuning, parameter):
    return {trial["parameters"][parameter]: trial["status"] for trial in tuning["trials"]}


# The layer calls the device a GPU, so that builds overlap measuring.
@pytest.mark.parametrize("env", [{}, with_fault("gpu")], ids=["cpu", "gpu"])
def test_every_fault_gets_its_status(env, out):
    tuning = tune(FAULTS, out, "--timeout=2s" if not env else "--timeout=4s", env=env)
    assert statuses_by(tuning, "MODE") == {
        0: "ok",
        1: "timeout",
        2: "crashed",
        3: "wrong_result",
        4: "build_failed",
        5: "out_of_bounds",
        6: "wrong_result",
        7: "wrong_result",
        8: "ok",
    }
    assert len(tuning["trials"]) == 9 and all(trial["local"] == [64] for trial in tuning["trials"])
    assert tuning["best"]["parameters"]["MODE"] in (0, 8) and tuning["baseline"]["parameters"] == {"MODE": 0}


def test_the_transpose_case(out):
    tuning = tune(KERNELS / "transpose.json", out)
    assert [(trial["status"], trial["verified"]) for trial in tuning["trials"]] == [("ok", True)] * 18


def test_no_correct_candidate_is_exit_1():
    text = clgauge("tune", FAULTS, "--set", "MODE=3,4,7", status=1).stdout
    assert "No candidate is correct" in text and "2 wrong_result, such as" in text
    assert re.search("faults.cl:18:2: (error: )?this mode does not build", text)


def test_a_compiler_that_hangs_meets_its_own_deadline(out):
    words = ["--set", "MODE=0,8", "--build-timeout=5s", "--jobs=1"]
    trials = tune(FAULTS, out, *words, env=with_fault("hanging_compiler"))["trials"]
    (hung,) = [trial for trial in trials if trial["status"] != "ok"]
    assert hung["status"] == "timeout" and "--build-timeout" in hung["message"]


def test_racing_spends_little_on_the_slow_and_measures_the_winner_afresh(tmp_path, out):
    tuning = tune(
        write_spec(tmp_path, COSTLY, local=[64], parameters={"COST": [3000, 7, 300000, 1]}), out, "--jobs=1"
    )
    trials = {trial["parameters"]["COST"]: trial for trial in tuning["trials"]}
    assert len(trials[300000]["samples_ns"]) == 1
    assert tuning["best"]["parameters"] == {"COST": 1}
    assert len(tuning["best"]["samples_ns"]) > len(trials[1]["samples_ns"])
    assert tuning["baseline"]["time_ns"] > tuning["best"]["interval_ns"][1]
    # With no reference, the first candidate is the standard, and nothing counts as verified.
    assert trials[7]["status"] == "wrong_result"
    assert tuning["verified_against"] == "first_candidate" and not tuning["best"]["verified"]


@pytest.mark.parametrize("kind, written", [("float", 0), ("float", 63), ("uint", 63), ("uchar", 32)])
def test_a_first_candidate_that_leaves_gaps_is_no_standard(kind, written, tmp_path, out):
    source = "kernel void k(global T* out) { if (get_global_id(0) < WRITTEN) out[get_global_id(0)] = 1; }"
    keys = {"options": f"-DT={kind}", "args": [buffer("out", type=kind, access="out")], "local": [64]}
    spec = write_spec(tmp_path, source, parameters={"WRITTEN": [written, 64]}, **keys)
    assert statuses_by(tune(spec, out), "WRITTEN") == {written: "wrong_result", 64: "ok"}


def test_removing_a_wrong_standard_clears_the_others(tmp_path, out):
    spec = write_spec(tmp_path, COSTLY, local=[64], parameters={"COST": [7, 1]})
    assert statuses_by(tune(spec, out), "COST") == {7: "ok", 1: "wrong_result"}
    assert statuses_by(tune(spec, out, "--set", "COST=1"), "COST") == {1: "ok"}


def test_one_build_serves_every_local_size_and_size(tmp_path, out):
    log = tmp_path / "log"
    env = with_fault("gpu") | FEW_LOCAL_SIZES | {"CLGAUGE_TEST_LOG": str(log)}
    tuning = tune(SAXPY, out, "--set", "n=1021,2048", env=env)
    assert log.read_text().count("build") == 1
    assert tuning["baseline"]["local"] is None and tuning["heuristic"]["local"] == [32]
    assert [24] in [trial["local"] for trial in tuning["trials"]]


def test_builds_overlap_each_other_but_never_the_timing_on_a_cpu(tmp_path, out):
    log = tmp_path / "log"
    env = with_fault("none") | {"CLGAUGE_TEST_LOG": str(log), "POCL_CACHE_DIR": str(tmp_path)}
    tune(KERNELS / "transpose.json", out, "--set", "SKEW=0", "--set", "ROWS=4", "--jobs=2", env=env)
    spans = [line.split() for line in log.read_text().splitlines()]
    builds = sorted((int(start), int(end)) for what, start, end in spans if what == "build")
    launches = [int(start) for what, start, _ in spans if what == "launch"]
    assert any(first[1] > second[0] for first, second in zip(builds, builds[1:], strict=False))
    # Only the verified launches, of 4 candidates and each worker's reference, may run beside a build.
    assert sum(any(start < launch < end for start, end in builds) for launch in launches) <= 6 < len(launches)


def test_a_winner_past_the_stated_limit_is_marked(tmp_path, out):
    source = """kernel void k(global float* out) {
      volatile float waste = 0;
      for (int i = 0; get_local_size(0) != 24 && i < 2000; i++) waste += 1;
      out[get_global_id(0)] = 1;
    }"""
    spec = write_spec(tmp_path, source, args=[buffer("out", count=96, access="out")], **{"global": [96]})
    tuning = tune(spec, out, env=with_fault("understated_limit") | FEW_LOCAL_SIZES)
    assert tuning["best"]["local"] == [24] and tuning["best"]["past_stated_limit"]
    assert tuning["best_within_limit"]["local"] in (None, [8], [16])
    refused = tune(spec, out, "--fresh", env=with_fault("low_limit") | FEW_LOCAL_SIZES)
    assert sorted(trial["local"] for trial in refused["trials"] if trial["status"] == "invalid") == [
        [24],
        [32],
    ]


def test_a_poisoned_context_costs_one_candidate(tmp_path, out):
    spec = write_spec(
        tmp_path,
        COSTLY,
        options="-DCOST=1",
        parameters={"L": [32, 96, 64]},
        local=["L"],
        **{"global": [192]},
        args=[buffer("out", count=192, access="out")],
    )
    tuning = tune(spec, out, "--jobs=1", env=with_fault("poisoned_context"))
    assert statuses_by(tuning, "L") == {32: "ok", 96: "launch_failed", 64: "ok"}


def test_budgets(out):
    assert len(tune(SAXPY, out, "--budget=1", "--set", "n=64")["trials"]) == 1
    tuning = tune(ROOT / "examples" / "gemm" / "gemm.json", out, "--budget=1s", "--set", "n=128")
    assert 1 <= len(tuning["trials"]) < tuning["space_size"] == 420


@pytest.mark.parametrize(
    "name, size", [("convolution", "w=96"), ("reduction", "n=100003"), ("transpose", "w=128")]
)
def test_the_examples_are_correct(name, size, out):
    tuning = tune(ROOT / "examples" / name / f"{name}.json", out, "--budget=4", "--set", size)
    assert [trial["verified"] for trial in tuning["trials"]] == [True] * 4


def test_a_kernel_with_no_spec_in_three_dimensions(tmp_path, out):
    kernel = tmp_path / "cube.cl"
    kernel.write_text(
        """kernel void cube(global int* v) {
          if (!get_global_id(0)) printf("{noise\\n");
          v[(get_global_id(2) * 2 + get_global_id(1)) * 4 + get_global_id(0)] += 1;
        }"""
    )
    tuning = tune(kernel, out, "--global=4x2x2")
    assert [4, 1, 2] in [trial["local"] for trial in tuning["trials"]]
    assert {trial["status"] for trial in tuning["trials"]} == {"ok"}


@pytest.mark.parametrize(
    "keys, expected",
    [
        ({"args": []}, "takes 1 argument"),
        ({"reference": {"kernel": "absent"}}, "has no kernel 'absent'"),
        ({"reference": {"kernel": "idle"}}, "out was never written"),
        ({"reference": {"kernel": "crash"}}, "the reference failed"),
        ({"constraints": ["1 > 2"]}, "rules out every"),
    ],
)
def test_a_bad_spec_is_exit_2(keys, expected, tmp_path):
    source = """kernel void k(global float* out) { out[get_global_id(0)] = 1; }
      kernel void idle(global float* out) {}
      kernel void crash(global float* out) { out[1L << 45] = 1; }"""
    assert expected in clgauge("tune", write_spec(tmp_path, source, local=[8], **keys), status=2).stderr


@pytest.mark.parametrize(
    "words, status, expected",
    [
        ([], 2, "nothing to tune"),
        ([SAXPY, "--budget=1.5"], 2, "neither a count nor a time"),
        ([SAXPY, "--strategy=randon"], 2, "Did you mean 'random'?"),
        ([SAXPY, "--out=/no/such/t.json"], 2, "cannot be written"),
        ([SAXPY, "--set", "n=64,2**36"], 2, "does not fit"),
        ([SAXPY, "--device=abacus"], 3, "abacus"),
    ],
)
def test_bad_usage(words, status, expected):
    result = clgauge("tune", *words, status=status)
    assert expected in result.stderr and result.stdout == ""


def test_from_a_users_program(out):
    winner, applied, trials_with_no_spec = run(BUILD / "tests" / "tuner", SAXPY, out).stdout.splitlines()
    # An empty winner is the driver's choice.
    assert winner == applied and trials_with_no_spec == "2"
    assert "serve_if_worker" in run(BUILD / "tests" / "tuner", SAXPY, out, "forgetful", status=2).stderr
