"""clgauge tune -- PROGRAM, recipes, and applying what they find."""

import json
import shutil
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest
from harness import CLGAUGE, clgauge, run, start, strict_json, wait_until
from tracing import UNAWARE, Trace

USUAL = "4096,4096,7,6"
RECIPE = {
    "kernel": "fold",
    "parameters": {"CHUNK": [1, 64], "GROUP": "16 / 2"},
    "constraints": ["used % CHUNK == 0", "own_global_x % (CHUNK * GROUP) == 0"],
    "global": ["own_global_x * own_CHUNK // CHUNK"],
    "local": ["GROUP"],
    "args": {"shared": "GROUP", "chunks": "chunks // CHUNK"},
}


def shaped(*launches: str) -> list[object]:
    return [UNAWARE, "shaped", *(launches or [USUAL])]


def tune_with(folder: Path, recipe: dict[str, Any], *command: object, **keywords: Any) -> Any:
    (folder / "recipe.json").write_text(json.dumps(recipe, indent=2))
    flags = ["--recipe", "recipe.json", "--out", "tuned.json", "--budget", 4]
    return clgauge("tune", *flags, "--", *(command or shaped()), cwd=folder, **keywords)


def tunings_in(folder: Path) -> Any:
    return strict_json((folder / "tuned.json").read_text(), "tune")["tunings"]


def applied(folder: Path, *command: object, flags: Sequence[str] = ()) -> Trace:
    """The program must print what it does by itself."""
    trace = Trace(folder, *command, flags=["--apply", "tuned.json", *flags])
    assert trace.stdout == run(*command).stdout
    return trace


@pytest.fixture(scope="module")
def tuned(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("tuned café")
    (folder / "report").write_text(tune_with(folder, RECIPE).stdout)
    return folder


def edit_change(tuned: Path, folder: Path, **keys: object) -> None:
    document = json.loads((tuned / "tuned.json").read_text())
    document["tunings"][0]["in_program"].update(keys)
    (folder / "tuned.json").write_text(json.dumps(document))


def test_one_command_finds_the_gain_and_measures_it(tuned: Path) -> None:
    (tuning,) = tunings_in(tuned)
    change = tuning["in_program"]
    assert tuning["baseline"]["parameters"] == {"CHUNK": 1, "GROUP": 2} and tuning["baseline"]["verified"]
    assert (change["objection"], change["parameters"]) == (None, {"CHUNK": 64, "GROUP": 8})
    assert (change["global"], change["local"]) == ([64], [8]) and change["own_ns"] > change["tuned_ns"] > 0
    assert [one.get("replacement") for one in change["arguments"]] == [None, None, None, 32, 64]
    assert (tuned / tuning["spec"]["source"]).exists()
    report = (tuned / "report").read_text()
    assert "Result: the kernels are" in report and "Use it with: clgauge trace --apply tuned.json" in report


@pytest.mark.parametrize("flags", [[], ["--preload"]])
def test_apply_needs_only_the_tune_file(tuned: Path, tmp_path: Path, flags: list[str]) -> None:
    shutil.copy(tuned / "tuned.json", tmp_path)
    trace = applied(tmp_path, *shaped(), flags=flags)
    kernel, change = trace.rows("kernels")["fold"], trace.rows("changes")["fold"]
    assert (kernel["global"], kernel["local"], kernel["calls"], kernel["tuned"]) == ([64], [8], 6, True)
    assert change["parameters"] == {"CHUNK": 64, "GROUP": 8} and change["reason"] is None
    options = {row["options"]: row["count"] for row in trace.summary["builds"]}
    assert options["-DROUNDS=300 -DCHUNK=64 -DGROUP=8"] == 1


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ("4096,1001,7,2", "'used' was not as"),
        ("4096,4096,13,2", "may_differ"),
        ("1002,1002,7,2", "other sizes"),
    ],
)
def test_launches_unlike_the_verified_one_run_untouched(tuned: Path, other: str, reason: str) -> None:
    trace = applied(tuned, *shaped(USUAL, other, USUAL))
    assert {row["tuned"]: row["calls"] for row in trace.summary["kernels"]} == {True: 12, False: 2}
    assert reason in trace.stderr


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ({"parameters": {"CHUNK": "oops", "GROUP": 8}}, "CL_BUILD_PROGRAM_FAILURE"),
        ({"local": [4]}, "CL_INVALID_WORK_GROUP_SIZE"),
    ],
)
def test_a_kernel_that_the_driver_refuses_falls_back(
    tuned: Path, tmp_path: Path, keys: Any, error: str
) -> None:
    edit_change(tuned, tmp_path, **keys)
    change = applied(tmp_path, *shaped()).rows("changes")["fold"]
    assert change["changed_launches"] == 0 and f"refused the tuned kernel with {error}" in change["reason"]


@pytest.mark.parametrize(("mode", "launches"), [("threads", 1000), ("released", 3)])
def test_a_rebuilt_kernel_among_threads_and_released_handles(
    tmp_path: Path, mode: str, launches: int
) -> None:
    tune_with(tmp_path, {"kernel": "spin", "parameters": {"G": [64]}, "local": ["G"]}, UNAWARE, mode)
    arguments = [{"name": kind, "kind": kind, "likeness": None} for kind in ("memory", "value")]
    change = {
        "objection": None,
        "parameters": {"G": 16},
        "global": [64],
        "local": [16],
        "arguments": arguments,
    }
    edit_change(tmp_path, tmp_path, **change)
    assert applied(tmp_path, UNAWARE, mode).rows("changes")["spin"]["changed_launches"] == launches


def test_a_damaged_change_is_refused(tuned: Path, tmp_path: Path) -> None:
    edit_change(tuned, tmp_path, arguments=[{"name": "values", "kind": "other", "likeness": None}])
    message = clgauge("trace", "--apply", tmp_path / "tuned.json", "--", "true", status=2).stderr
    assert "tunings[0]" in message and "kind" in message


def test_an_argument_that_may_differ(tmp_path: Path) -> None:
    tune_with(tmp_path, RECIPE | {"may_differ": ["seed"]})
    assert applied(tmp_path, *shaped(USUAL, "4096,4096,8,2")).rows("changes")["fold"]["changed_launches"] == 8


def test_a_winner_that_is_wrong_later_in_the_program_is_not_kept(tmp_path: Path) -> None:
    command = shaped("4096,4096,7,1", "4096,4096,13,3")
    report = tune_with(tmp_path, RECIPE | {"may_differ": ["seed"]}, *command).stdout
    assert "gave another result in a later launch" in report and "Result: no gain" in report
    assert "gave another result" in applied(tmp_path, *command).rows("changes")["fold"]["reason"]
    # With nothing to apply, the layer stays out unless a profile is asked for.
    script = ["sh", "-c", 'echo "${CLGAUGE_TRACE-untraced}"; exit 7']
    alone = clgauge("trace", "--apply", "tuned.json", "--", *script, cwd=tmp_path, status=7)
    assert alone.stdout == "untraced\n" and "found no gain" in alone.stderr
    timed = clgauge("trace", "--apply", "tuned.json", "--timing", "all", "--", *command, cwd=tmp_path)
    assert "gave another result" in timed.stderr


def test_a_winner_that_first_differs_in_a_call_that_is_not_hashed_is_not_kept(tmp_path: Path) -> None:
    source = """kernel void drift(global uint* v, uint is_first) {
      uint key = v[get_global_id(0)];
      for (int i = 0; i < (QUICK ? 1 : 20000); ++i) key = key * 3 + (key >> 7);
      v[get_global_id(0)] += 1 + (key == 12345) + (QUICK && v[get_global_id(0)] == 3) * 10;
    }"""
    recipe = {"kernel": "drift", "parameters": {"QUICK": [0, 1]}, "local": [8], "may_differ": ["is_first"]}
    # The last run must be one with no tuning, since the program's files stay as that run leaves them.
    script = 'echo "${CLGAUGE_TRACE-untraced}" >last; exec "$@"'
    command = ["sh", "-c", script, "sh", UNAWARE, "first_differs", source, "-DQUICK=0"]
    assert "gave another result in a later launch" in tune_with(tmp_path, recipe, *command).stdout
    assert (tmp_path / "last").read_text() == "untraced\n"


def test_one_long_call_among_short_ones_counts_in_full(tmp_path: Path) -> None:
    # The winner speeds up four of the calls, and costs the third far more than that.
    source = """kernel void uneven(global uint* v, uint is_first) {
      uint key = v[get_global_id(0)];
      const int steps = !QUICK ? 2000 : v[get_global_id(0)] == 3 ? 400000 : 1;
      for (int i = 0; i < steps; ++i) key = key * 3 + (key >> 7);
      v[get_global_id(0)] += 1 + (key == 12345);
    }"""
    recipe = {"kernel": "uneven", "parameters": {"QUICK": [0, 1]}, "local": [8], "may_differ": ["is_first"]}
    report = tune_with(tmp_path, recipe, UNAWARE, "first_differs", source, "-DQUICK=0").stdout
    assert "was no faster in the program" in report and "Result: no gain" in report


def test_with_nothing_captured_it_says_what_apply_will_do(tuned: Path, tmp_path: Path) -> None:
    words = ["tune", "--out", "tuned.json", "--capture-limit", "1KiB", "--", *shaped()]
    assert "--apply will refuse tuned.json" in clgauge(*words, cwd=tmp_path).stdout
    clgauge("trace", "--apply", "tuned.json", "--", "true", cwd=tmp_path, status=2)
    shutil.copy(tuned / "tuned.json", tmp_path)
    assert "which --apply will still use" in clgauge(*words, cwd=tmp_path).stdout


def test_a_second_job_in_one_file_is_warned_of(tuned: Path, tmp_path: Path) -> None:
    shutil.copy(tuned / "tuned.json", tmp_path)
    assert "Give each job its own --out" in tune_with(tmp_path, RECIPE, *shaped("4096,4096,8,6")).stdout


def test_a_winner_that_is_no_faster_in_the_program_is_not_kept(tmp_path: Path) -> None:
    # What is fast for the first launch, which is captured, is slow for the others.
    script = """kernel void hesitate(global uint* v, uint is_first) {
      uint key = v[get_global_id(0)];
      for (int i = 0; i < (is_first == EAGER ? 1 : 2000); ++i) key = key * 3 + (key >> 7);
      v[get_global_id(0)] += 1 + (key == 12345);
    }"""
    recipe = {"kernel": "hesitate", "parameters": {"EAGER": [0, 1]}, "local": [8], "may_differ": ["is_first"]}
    report = tune_with(tmp_path, recipe, UNAWARE, "first_differs", script, "-DEAGER=0").stdout
    (tuning,) = tunings_in(tmp_path)
    assert tuning["in_program"]["own_ns"] < tuning["in_program"]["tuned_ns"]
    assert "EAGER=1" in tuning["in_program"]["objection"] and "was no faster in the program" in report
    assert "so its search may have been misled" in report and "Result: no gain" in report


def test_without_a_recipe_it_tunes_local_sizes_and_writes_one_to_edit(tmp_path: Path) -> None:
    command = [UNAWARE, "image", 256, 2]
    report = clgauge("tune", "--out", "tuned.json", "--budget", 3, "--", *command, cwd=tmp_path).stdout
    tunings = {tuning["kernel"]: tuning for tuning in tunings_in(tmp_path)}
    assert tunings["blur"]["baseline"]["local"] == [1, 1] and len(tunings["blur"]["trials"]) == 3
    assert len(tunings["sum"]["trials"]) == 1 and "local memory" in tunings["sum"]["in_program"]["objection"]
    (draft,) = tmp_path.glob("tuned.json.kernels/sum-*/recipe.json")
    assert str(draft.relative_to(tmp_path)) in report
    change = applied(tmp_path, *command).rows("changes")["blur"]
    assert (change["changed_launches"] == 12) == (tunings["blur"]["in_program"]["objection"] is None)


def test_a_capture_lists_the_macros_and_its_draft_is_the_programs_launch(tmp_path: Path) -> None:
    trace = Trace(tmp_path, *shaped(), flags=["--capture", "specs"])
    row = trace.rows("captures")["fold"]
    assert row["macros"] == {"GROUP": 2, "ROUNDS": 300, "CHUNK": 1} and "ROUNDS=300" in trace.stderr
    draft = json.loads(((tmp_path / row["spec"]).with_suffix("") / "recipe.json").read_text())
    assert draft["local"] == ["GROUP"] and "used, seed, chunks" in draft["note"]
    assert "no configuration that was tried is clearly faster" in tune_with(tmp_path, draft).stdout
    assert tunings_in(tmp_path)[0]["baseline"]["verified"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"kernel": "fild"},
            "recipe.json:2:13: kernel: the program launched no kernel 'fild'. Did you mean 'fold'?",
        ),
        ({"constraint": []}, "Did you mean 'constraints'?"),
        ({"parameters": RECIPE["parameters"] | {"ROUND": [1]}}, "has no such macro. Did you mean 'ROUNDS'?"),
        ({"global": ["usd // CHUNK"]}, "Did you mean 'used'?"),
        ({"global": [1, 1]}, "the program's launch is 1-dimensional"),
        ({"constraints": ["used < 0"]}, "constraints[0]"),
        ({"args": {"values": 1}}, "only integers and local memory"),
        ({"args": {"share": 1}}, "Did you mean 'shared'?"),
        ({"may_differ": ["used"]}, "so it may not differ"),
    ],
)
def test_mistakes_in_a_recipe(tmp_path: Path, keys: Any, message: str) -> None:
    error = tune_with(tmp_path, RECIPE | keys, status=2).stderr
    assert message in error and error.startswith("error: recipe.json:")
    assert not (tmp_path / "tuned.json").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--", "true"], "Add --out tuned.json"),
        (["--out", "t.json", "--", "true"], "launched no kernel"),
        (
            ["--out", "t.json", "--", "sh", "-c", "echo no input >&2; exit 3"],
            "exit status 3, after: no input",
        ),
        (["--out", "t.json", "--", "no-such-program"], "no such program on PATH"),
        (["--out", "t.json", "--recipe", "absent.json", "--", "true"], "absent.json"),
        (["--out", "t.json", "--dry-run", "k.json", "--", "true"], "Leave out k.json and --dry-run"),
        (["k.json", "--recipe", "r.json"], "--recipe is for a program"),
    ],
)
def test_mistakes_in_the_command(tmp_path: Path, words: list[str], message: str) -> None:
    assert message in clgauge("tune", *words, cwd=tmp_path, status=2).stderr


def test_an_interrupted_tuning_changes_no_tune_file_and_carries_on(tmp_path: Path) -> None:
    journal = tmp_path / "tuned.json.kernels" / "searches.journal"
    endless = RECIPE | {"parameters": RECIPE["parameters"] | {"ROUNDS": "range(300, 900)"}}
    (tmp_path / "recipe.json").write_text(json.dumps(endless))
    command = ["--out", "tuned.json", "--recipe", "recipe.json", "--", *shaped()]
    process = start(CLGAUGE, "tune", "--budget", "10m", *command, cwd=tmp_path)
    wait_until(lambda: journal.exists() and journal.read_text().count('"trial"') >= 3)
    process.send_signal(signal.SIGINT)
    assert "Interrupted" in process.communicate()[1] and process.returncode == 130
    assert not (tmp_path / "tuned.json").exists()
    clgauge("tune", "--budget", 2, *command, cwd=tmp_path)
    assert sum(tuning["resumed"] for tuning in tunings_in(tmp_path)) >= 3
