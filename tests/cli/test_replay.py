"""Searches with no device: replays of other tuners' files and of ours, T4, and counting."""

import gzip
import itertools
import json

import pytest
from harness import KERNELS, SHARED, buffer, clgauge, strict_json, tune, write_spec

NO_DEVICE = {"OCL_ICD_VENDORS": "/nonexistent"}
SPACES = SHARED / "data" / "spaces"
NAMES = ["block", "tile", "layout"]


def cache_entry(block, tile, layout):
    time = 1 + abs(block - 96) / 64 + abs(tile - 5) / 4 + (layout == "rows")
    time = "CompilationFailedConfig" if block * tile > 1500 else time
    return {"block": block, "tile": tile, "layout": layout, "time": time, "GFLOP/s": float("nan")}


ENTRIES = [cache_entry(*one) for one in itertools.product(range(16, 257, 16), range(1, 9), ["rows", "tiles"])]


def open_cache(entries=ENTRIES):
    """As Kernel Tuner leaves it until the end of a run."""
    heading = {"device_name": "GPU", "kernel_name": "k", "problem_size": 64, "tune_params_keys": NAMES}
    lines = [f'"{number}": {json.dumps(entry)},' for number, entry in enumerate(entries)]
    return json.dumps(heading)[:-1] + ', "cache": {\n' + "\n".join(lines)


@pytest.fixture
def cache(tmp_path):
    (tmp_path / "cache.json.gz").write_bytes(gzip.compress((open_cache()[:-1] + "}\n}").encode()))
    return tmp_path / "cache.json.gz"


@pytest.fixture
def replay(tmp_path):
    def search(file, *words, out="replay.json"):
        clgauge("tune", "--replay", file, "--out", tmp_path / out, *words, env=NO_DEVICE)
        return strict_json((tmp_path / out).read_text(), "tune")["tunings"][0]

    return search


def results_of(tuning):
    return [
        (tuple(trial["parameters"].values()), trial["status"], trial["time_ns"]) for trial in tuning["trials"]
    ]


@pytest.mark.parametrize("strategy", ["auto", "genetic", "annealing", "random"])
def test_each_look_up_is_one_trial(strategy, cache, replay):
    words = [cache, "--strategy", strategy, "--budget=40", "--jobs=3"]
    results = results_of(replay(*words))
    assert len(set(results)) == len(results) == 40
    for point, status, time in results:
        recorded = cache_entry(*point)["time"]
        assert (status, time) == (
            ("build_failed", None) if isinstance(recorded, str) else ("ok", recorded * 1e6)
        )
    assert results == results_of(replay(*words)) != results_of(replay(*words, "--seed=1"))


def test_the_default_follows_the_budget(cache, replay):
    assert len(replay(cache, "--budget=1")["trials"]) == 1
    guided, whole = replay(cache, "--budget=40"), replay(cache, "--budget=256")
    assert (guided["strategy"], whole["strategy"], len(whole["trials"])) == ("model", "exhaustive", 256)
    assert guided["best"]["parameters"] == {"block": 96, "tile": 5, "layout": "tiles"}
    assert replay(cache, "--set", "tile=2,3")["space_size"] == 64


def test_a_strategy_sees_only_what_it_looked_up(cache, replay, tmp_path):
    first = results_of(replay(cache, "--budget=30"))
    seen = {point for point, _, _ in first}
    others = [one if tuple(one[name] for name in NAMES) in seen else one | {"time": 1e-3} for one in ENTRIES]
    (tmp_path / "other.json").write_text(open_cache(others))
    assert results_of(replay(tmp_path / "other.json", "--budget=30")) == first


# A cut of 3 leaves "Na" of a NaN.
@pytest.mark.parametrize("cut, whole", [(0, 256), (1, 256), (2, 255), (3, 255), (30, 255)])
def test_a_cache_that_was_cut_off(cut, whole, replay, tmp_path):
    text = open_cache()
    (tmp_path / "cut.json").write_text("\ufeff" + text[: len(text) - cut], newline="\r\n")
    assert len(replay(tmp_path / "cut.json")["trials"]) == whole


def test_absurd_times_leave_a_file_that_opens(replay, tmp_path):
    entries = [ENTRIES[0] | {"time": 1e15, "times": [1e15]}, ENTRIES[1] | {"time": -1}]
    (tmp_path / "odd.json").write_text(open_cache(entries))
    replay(tmp_path / "odd.json")
    slow, negative = replay(tmp_path / "replay.json", out="again.json")["trials"]
    assert slow["samples_ns"] == [1e21] and negative["status"] == "launch_failed"


def test_what_a_replay_would_ignore_is_refused(cache):
    message = clgauge("tune", "--replay", cache, "k.json", "--devices=all", status=2).stderr
    assert "Leave out k.json and --devices." in message


def test_earlier_results_give_a_start(cache, replay):
    assert replay(cache, "--budget=2", "--start-from", cache)["best"]["time_ns"] == 1e6


def test_our_own_file_and_its_t4_twin(replay, tmp_path):
    own = tmp_path / "tuned.json"
    measured = tune(KERNELS / "saxpy.json", own, "--set", "n=64,128", env={"POCL_MAX_WORK_GROUP_SIZE": "16"})
    times = sorted(trial["time_ns"] for trial in measured["trials"])
    assert sorted(trial["time_ns"] for trial in replay(own)["trials"]) == times
    assert (
        "holds measured results"
        in clgauge("tune", "--replay", tmp_path / "replay.json", "--out", own, status=2).stderr
    )

    assert "2: saxpy n=128" in clgauge("export", own, "--format=t4", status=2).stderr
    clgauge("export", own, "--tuning=1", "--out", tmp_path / "saxpy.t4.json")
    results = strict_json((tmp_path / "saxpy.t4.json").read_text())["results"]
    assert [one["configuration"]["local_x"] for one in results] == [
        (t["local"] or [0])[0] for t in measured["trials"]
    ]
    assert sorted(t["time_ns"] for t in replay(tmp_path / "saxpy.t4.json")["trials"]) == pytest.approx(times)


def test_t4_keeps_failures(cache, replay, tmp_path):
    whole = results_of(replay(cache))
    clgauge("export", tmp_path / "replay.json", "--out", tmp_path / "k.t4.json")
    results = json.loads((tmp_path / "k.t4.json").read_text())["results"]
    assert {(one["invalidity"], one["correctness"]) for one in results} == {("correct", 1), ("compile", 0)}
    assert results_of(replay(tmp_path / "k.t4.json")) == whole


@pytest.mark.parametrize(
    "text, expected",
    [
        ("", "bad.json:1: is not valid JSON"),
        ("[1, 2]", "holds no results"),
        ("[" * 100000, "nests more than 16 deep"),
        (open_cache().replace('"7": {', '"7": {{'), "bad.json:9: is not valid JSON"),
        (open_cache([{"block": 1, "time": 1}]), "cache[0]: key 'tile' not found"),
        (
            '{"results": [{"configuration": {}, "invalidity": "odd"}]}',
            "results[0]: 'odd' is not an invalidity",
        ),
    ],
    ids=range(6),
)
def test_a_bad_recording(text, expected, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    assert expected in clgauge("tune", "--replay", tmp_path / "bad.json", status=2).stderr


@pytest.mark.skipif(not SPACES.exists(), reason="the recorded spaces are absent")
def test_a_published_cache_and_its_t4_twin_agree(replay):
    cache, t4 = (replay(SPACES / f"convolution_A100{kind}.json.gz", "--budget=60") for kind in ("", ".t4"))
    assert cache["space_size"] == 4362 and results_of(cache) == results_of(t4)


def huge_spec(folder, *constraints):
    source = "kernel void k(global float* out) { out[get_global_id(0)] = 1; }"
    parameters = {name: "range(10)" for name in "ABCDEFGHIJKL"}
    return write_spec(
        folder, source, parameters=parameters, constraints=constraints, local=[8], args=[buffer("out")]
    )


def test_a_dry_run_counts(tmp_path):
    def count(spec, **keywords):
        result = clgauge("tune", "--dry-run", spec, env=NO_DEVICE, **keywords)
        return result.stdout + result.stderr

    assert count(KERNELS / "transpose.json") == "transpose w=1024 h=512: 18 valid configurations of 24\n"
    assert "k: 45000000000 valid configurations of 1000000000000" in count(
        huge_spec(tmp_path, "A < L", "B == C")
    )
    assert 'constraints[1]: "K * L > 81" rules out' in count(
        huge_spec(tmp_path, "A < B", "K * L > 81"), status=2
    )


def test_a_space_that_cannot_be_listed_is_searched(tmp_path):
    spec = huge_spec(tmp_path, "+".join("ABCDEFGHIJKL") + " > 80")
    assert "Give a --budget" in clgauge("tune", spec, status=2).stderr
    tuning = tune(spec, tmp_path / "t.json", "--budget=12")
    assert tuning["space_size_is_estimate"] and 1e9 < tuning["space_size"] < 1e10
    assert len({tuple(trial["parameters"].values()) for trial in tuning["trials"]}) == 12
    assert all(sum(trial["parameters"].values()) > 80 for trial in tuning["trials"])
