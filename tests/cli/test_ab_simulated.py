"""`clgauge ab --simulate`, against the verdicts that an H100 gave."""

import json
import shutil

import pytest
from harness import KERNELS, ROOT, buffer, clgauge, strict_json, write_spec
from simulator import needs_simulator

pytestmark = needs_simulator

REGRESSIONS = KERNELS / "regressions"


def measured_ratios(name):
    rows = [line.split() for line in (KERNELS / "model" / f"{name}.times").read_text().splitlines()[1:]]
    return {pair: float(after) / float(before) for pair, before, after in rows}


def sides_of(folder):
    return folder / "before.json", folder / "after.json"


def simulated(*words, status=0, **keywords):
    text = clgauge("ab", "--simulate", "--format=json", *words, status=status, **keywords).stdout
    return strict_json(text, "compare")


CAUSES = {
    "global-atomics": "after.cl:2: contention among atomics in global memory",
    "double-literal": "after.cl:4: double precision",
    "swapped-index": "after.cl:3: scattered access",
    "divergence": "after.cl:7: divergence",
    "lost-padding": "after.cl:6: a bank conflict",
    "more-work": "after.cl:4: more instructions",
    "coalesced-at-last": "before.cl:4: scattered access",
}


@pytest.mark.parametrize(("pair", "ratio"), measured_ratios("typical").items())
def test_a_typical_change_gets_the_gpus_verdict_and_its_cause_with_no_device(pair, ratio, tmp_path):
    verdict = "slower" if ratio > 1.05 else "faster" if ratio < 0.95 else "same"
    nothing = {"OCL_ICD_VENDORS": str(tmp_path)}
    comparison = simulated(*sides_of(REGRESSIONS / pair), status=int(verdict == "slower"), env=nothing)
    (row,) = comparison["rows"]
    assert row["verdict"] == verdict and CAUSES.get(pair, "") in row["note"]
    assert 0.5 < (1 + row["change"]) / ratio < 2
    assert row["unverified"] and "H100" in comparison["estimated_for"]


def as_two_trees(pairs, folder):
    for side in ("before", "after"):
        for pair in pairs:
            (folder / side / pair.name).mkdir(parents=True)
            shutil.copy(pair / f"{side}.cl", folder / side / pair.name)
            shutil.copy(pair / f"{side}.json", folder / side / pair.name / "spec.json")
    return folder / "before", folder / "after"


def test_the_pairs_that_were_kept_out_of_the_fitting(tmp_path):
    ratios = measured_ratios("held-out")
    trees = as_two_trees([KERNELS / "model" / "held-out" / pair for pair in ratios], tmp_path)
    rows = [(ratios[row["name"].split("/")[0]], row) for row in simulated(*trees, status=1)["rows"]]
    assert len(rows) == len(ratios)
    caught = [row["verdict"] == "slower" for ratio, row in rows if ratio > 1.25]
    assert sum(caught) >= 0.9 * len(caught)
    assert {row["verdict"] for _, row in rows if row["name"].startswith("harmless-")} == {"same"}
    # The one false alarm, which docs/performance.md describes.
    flagged = [
        row["name"].split("/")[0] for ratio, row in rows if ratio < 1.05 and row["verdict"] == "slower"
    ]
    assert flagged == ["grade-totals-local-atomic-per-score"]
    assert sum(0.5 < (1 + row["change"]) / ratio < 2 for ratio, row in rows) >= 0.75 * len(rows)


def test_the_same_input_gives_the_same_answer_and_every_format_says_that_it_is_an_estimate(tmp_path):
    sides = sides_of(KERNELS / "model" / "fitting" / "mandelbrot-pixels-shuffled")
    outs = [f"--out={tmp_path}/result.{extension}" for extension in ("json", "md", "xml")]
    assert (
        "These times are estimates for NVIDIA H100"
        in clgauge("ab", "--simulate", *sides, *outs, status=1).stdout
    )
    assert simulated(*sides, status=1) == json.loads((tmp_path / "result.json").read_text())
    clgauge("report", tmp_path / "result.json", "--out", tmp_path / "result.html")
    for extension in ("md", "xml", "html"):
        assert "estimates for NVIDIA H100" in (tmp_path / f"result.{extension}").read_text()


def test_another_gpus_profile_changes_the_verdict(tmp_path):
    profile = json.loads((ROOT / "results" / "nvidia-h100.json").read_text())
    profile["clgauge"]["device"]["name"] = "Card with slow memory"
    for benchmark in profile["clgauge"]["benchmarks"]:
        for repetition in benchmark["repetitions"] * benchmark["name"].startswith("memory/triad"):
            repetition["counters"]["bytes_per_second"] /= 10
    (tmp_path / "slow.json").write_text(json.dumps(profile))
    comparison = simulated(*sides_of(REGRESSIONS / "lost-padding"), "--profile", tmp_path / "slow.json")
    assert (comparison["estimated_for"], comparison["rows"][0]["verdict"]) == (
        "Card with slow memory",
        "same",
    )


def pair_of(folder, base, new):
    source = "kernel void k(global float* out) {{ const uint i = get_global_id(0); {} }}"
    keys = {"local": [32], "args": [buffer("out", access="inout")]}
    return [
        write_spec(folder / side, source.format(body), **keys) for side, body in (("a", base), ("b", new))
    ]


@pytest.mark.parametrize(
    ("body", "note"), [("out[i + 1] = 1;", "out_of_bounds: "), ("out[i] = missing;", "build_failed: ")]
)
def test_a_kernel_that_would_fail_is_a_failed_row(body, note, tmp_path):
    (row,) = simulated(*pair_of(tmp_path, "out[i] = 1;", body), status=1)["rows"]
    assert row["verdict"] == "failed" and row["note"].startswith(note) and "k.cl:1" in row["note"]


def test_outputs_are_compared_on_a_real_device_if_the_gate_asks_for_that(tmp_path):
    sides = pair_of(tmp_path, "out[i] = 1;", "out[i] = 2;")
    assert simulated(*sides)["rows"][0]["differs"] is None
    (row,) = simulated(*sides, "--fail-on=differs", status=1)["rows"]
    assert row["verdict"] == "same" and "out[0]" in row["differs"]


def test_a_stray_access_after_a_long_loop_is_seen(tmp_path):
    loop = "float s = 0; for (int k = 0; k < 100000; ++k) s += sin(s + k);"
    sides = pair_of(tmp_path, loop + "out[i] = s + out[i + 1];", loop + "out[i + 1] = s;")
    comparison = simulated(*sides, status=1)
    assert "writes out[64]" in comparison["rows"][0]["note"] and "reads out[64]" in comparison["warnings"][0]


def large_pair_of(folder, base, new):
    source = """kernel void k(global float* out, global const float* in, int m) {{
        const uint i = get_global_id(0); float s = in[i]; uint x = s * 99; {} out[i] = s + x; }}"""
    arguments = [buffer("out", count=2**20, access="out"), buffer("in", count=2**21, access="in")]
    keys = {
        "global": [2**20],
        "local": [256],
        "args": [*arguments, {"name": "m", "type": "int", "value": 4096}],
    }
    return [
        write_spec(folder / side, source.format(body), **keys) for side, body in (("a", base), ("b", new))
    ]


LOOP = "for (int k = 0; k < m; ++k) "
SINES = "for (int j = 0; j < 200; ++j) s = sin(s);"
SEARCH = LOOP + "{{ float v = in[{}]; if (v < 0) break; s += v; }}"


@pytest.mark.parametrize(
    ("base", "new", "verdict"),
    [
        ("for (int k = m; k > 0; --k) s = s * s + 1;", LOOP + "s = s * s + 1;", "same"),
        (LOOP + "x = max(x * 3, i);", LOOP + "x = x * 3 > i ? x * 3 : i;", "same"),
        (LOOP + "x = bitselect(x * 3, i, x);", LOOP + "x = (x * 3 & ~x) | (i & x);", "same"),
        (LOOP + "s = s * s + 1;", LOOP + f"{{ s = s * s + 1; if (k % 100 == 99) {SINES} }}", "slower"),
        (LOOP + "s = s * s + 1;", LOOP + f"{{ s = s * s + 1; if (k > m - m / 8) {SINES} }}", "slower"),
        (SEARCH.format("i + k"), SEARCH.format("(i * 33 + k) % 2000000"), "slower"),
        ("", "if (get_group_id(0) % 64 == 7) " + LOOP + "s = sin(s);", "slower"),
        (LOOP + "s = sin(s);", LOOP + "if (k < m / 2) s = sin(s);", "faster"),
    ],
    ids=[
        "counting up",
        "maximum",
        "bit select",
        "rare rounds",
        "late rounds",
        "loop with a break",
        "rare work-groups",
        "a call behind a condition",
    ],
)
def test_the_form_of_a_loop_neither_makes_nor_hides_a_change(base, new, verdict, tmp_path):
    (row,) = simulated(*large_pair_of(tmp_path, base, new), status=int(verdict == "slower"))["rows"]
    assert row["verdict"] == verdict


def test_a_kernel_that_the_simulator_lacks_is_timed_and_the_others_are_still_estimated(tmp_path):
    trees = as_two_trees([REGRESSIONS / "lost-padding"], tmp_path)
    for tree in trees:
        write_spec(
            tree,
            "#ifdef __SPIR64__\n#error\n#endif\n"
            "kernel void k(global float* out) { out[get_global_id(0)] = 1; }",
        )
    rows = simulated(*trees, "--budget=0.1s", status=1)["rows"]
    assert sorted(("bank conflict" in row["note"], "not estimated" in row["note"]) for row in rows) == [
        (False, True),
        (True, False),
    ]


def test_a_loop_that_became_endless_fails_the_gate(tmp_path):
    sides = pair_of(tmp_path, "out[i] = 1;", "float x = out[i]; while (x == x) out[i] = x *= 0.5f;")
    (row,) = simulated(*sides, status=1)["rows"]
    assert "did not end" in row["note"]


@pytest.mark.parametrize(
    ("flag", "remedy"),
    [
        (f"--profile={ROOT}/results/pocl-epyc.json", "only for GPUs"),
        (f"--profile={ROOT}/tests/runs/base.json", "clgauge --out FILE"),
    ],
)
def test_what_a_simulation_cannot_do_is_refused(flag, remedy):
    assert remedy in clgauge("ab", "--simulate", *sides_of(REGRESSIONS / "renamed"), flag, status=2).stderr
