"""Capturing launches, tuning them, and applying the result."""

import json
import shutil

import numpy as np
import pytest
from harness import KERNELS, QUICK, Report, buffer, clgauge, measure, run, strict_json, with_fault, write_spec
from tracing import SUBJECT, UNAWARE, Trace, foreign

IMAGE = [UNAWARE, "image", 64, 2]
APPLY = ["--apply", "tuned.json"]


def capture(folder, *command, kernels=(), flags=(), **keywords):
    """Naming the kernels keeps the tests free of which ones were hot."""
    names = [f"--kernel={name}" for name in kernels]
    return Trace(folder, *command, flags=["--capture", "my specs", *names, *flags], **keywords)


def tune_all(folder):
    clgauge("tune", *folder.glob("my specs/*.json"), "--out", "tuned.json", "--budget", 3, cwd=folder)


@pytest.fixture(scope="module")
def tuned_image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    capture(folder, *IMAGE, kernels=["blur", "sum"])
    tune_all(folder)
    return folder


def apply_edited(tuned_image, folder, edit, *command, **keywords):
    """Gives blur the local size 32x2, then lets `edit` change its tuning."""
    document = json.loads((tuned_image / "tuned.json").read_text())
    for tuning in document["tunings"]:
        tuning["best"]["local"] = [32, 2] if tuning["kernel"] == "blur" else [32]
        tuning["no_gain"] = False
        if tuning["kernel"] == "blur":
            edit(tuning)
    (folder / "tuned.json").write_text(json.dumps(document))
    return Trace(folder, *(command or IMAGE), flags=APPLY, **keywords)


def test_three_commands_change_the_local_size_and_nothing_else(tuned_image):
    trace = Trace(tuned_image, *IMAGE, flags=APPLY)
    assert trace.stdout == run(*IMAGE).stdout
    blur, total = trace.rows("changes")["blur"], trace.rows("changes")["sum"]
    assert blur["changed_launches"] == 12 and blur["local"] == [1, 1]
    assert trace.rows("kernels")["blur"]["local"] == blur["tuned_local"] != [1, 1]
    assert total["changed_launches"] == 0 and "local memory" in total["reason"] in trace.stderr


def test_a_reduction_keeps_its_size_whatever_the_file_says(tuned_image, tmp_path):
    trace = apply_edited(tuned_image, tmp_path, lambda _: None)
    assert trace.stdout == run(*IMAGE).stdout
    assert {name: row["local"] for name, row in trace.rows("kernels").items()} == {
        "blur": [32, 2],
        "sum": [64],
    }


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda tuning: tuning["device"].update(name="Other"), "another device, Other"),
        (lambda tuning: tuning.update(fingerprint="edited"), "spec was edited"),
        (lambda tuning: tuning["best"].update(parameters={"N": 1}), "spec was edited"),
        (lambda tuning: tuning.update(best=None), "did not reproduce"),
        (lambda tuning: tuning["trials"][0].update(status="wrong_result"), "some local sizes did not"),
        (lambda tuning: tuning["best"].update(verified=False), "no output to reproduce"),
        (lambda tuning: tuning.update(interrupted=True), "interrupted"),
        (lambda tuning: tuning["best"].update(local=[1, 1]), "own local size is the fastest"),
        (lambda tuning: tuning.update(no_gain=True), "or tied with it"),
        (lambda tuning: tuning["best"].update(past_stated_limit=True), "--past-limit"),
    ],
)
def test_an_unfit_tuning_is_not_used(tuned_image, tmp_path, edit, reason):
    trace = apply_edited(tuned_image, tmp_path, edit)
    assert reason in trace.rows("changes")["blur"]["reason"]
    assert trace.rows("kernels")["blur"]["local"] == [1, 1]


@pytest.mark.parametrize("change", [{"fingerprint": "edited"}, {"best": None}, {"interrupted": True}])
def test_a_later_attempt_does_not_hide_a_finished_tuning(tuned_image, tmp_path, change):
    apply_edited(tuned_image, tmp_path, lambda _: None)
    document = json.loads((tmp_path / "tuned.json").read_text())
    document["tunings"][:0] = [tuning | change for tuning in document["tunings"]]
    (tmp_path / "tuned.json").write_text(json.dumps(document))
    assert Trace(tmp_path, *IMAGE, flags=APPLY).rows("kernels")["blur"]["local"] == [32, 2]


def test_a_size_past_the_stated_limit_is_used_only_on_request(tuned_image, tmp_path):
    def pass_the_limit(tuning):
        tuning["best_within_limit"] = tuning["best"] | {"local": [16, 2], "vs_best": 1.1}
        tuning["best"]["past_stated_limit"] = True
        tuning["baseline"]["vs_best"] = 2

    assert apply_edited(tuned_image, tmp_path, pass_the_limit).rows("kernels")["blur"]["local"] == [16, 2]
    assert Trace(tmp_path, *IMAGE, flags=[*APPLY, "--past-limit"]).rows("kernels")["blur"]["local"] == [32, 2]


def test_another_geometry_is_left_alone(tuned_image):
    blur = Trace(tuned_image, UNAWARE, "image", 32, 2, flags=APPLY).rows("changes")["blur"]
    assert blur["changed_launches"] == 0 and "other sizes" in blur["reason"]


def test_a_refused_size_falls_back(tuned_image, tmp_path):
    trace = apply_edited(tuned_image, tmp_path, lambda tuning: tuning["best"].update(local=[48, 1]))
    assert trace.stdout == run(*IMAGE).stdout and trace.calls()["blur"] == 12
    assert "refused the tuned size with CL_INVALID_WORK_GROUP_SIZE" in trace.rows("changes")["blur"]["reason"]


@foreign
def test_other_options_are_left_alone(tmp_path):
    capture(tmp_path, *SUBJECT, "bump")
    tune_all(tmp_path)
    change = Trace(tmp_path, *SUBJECT, "bump", 3, 2, flags=APPLY).rows("changes")["bump"]
    assert change["changed_launches"] == 0 and "other options" in change["reason"]


@foreign
def test_every_kind_of_argument_is_reproduced(tmp_path):
    trace = capture(tmp_path, *SUBJECT, "awkward", tmp_path)
    assert trace.stdout == run(*SUBJECT, "awkward", tmp_path).stdout
    moved = shutil.move(tmp_path / "my specs", tmp_path / "moved")
    (file,) = moved.glob("*.json")
    spec = strict_json(file.read_text(), "spec")
    high, low, same, out, absent, rule, limit, lanes, *_ = spec["args"]
    assert spec["offset"] == [7] and "local" not in spec
    assert (high["alias"], high["offset"], same["alias"], low["count"]) == ("low", 4096, "low", 3072)
    assert (absent["type"], rule["value"], limit["value"]) == ("null", "030000000000003f", "0000807f")
    assert lanes["value"] == [1, 2, 3]
    assert np.array_equal(np.load(moved / low["fill"]), np.arange(1024, 4096))
    assert np.load(moved / low["expect"])[1024 + 15] == 2 * (1024 + 14) + 3 + 3 + 4 + 5
    assert np.isnan(np.load(moved / out["expect"])[:7]).all()
    assert measure(file).only["verified"]

    file.write_text(json.dumps(spec | {"offset": [0]}))
    assert measure(file, status=1).only["status"] == "wrong_result"


def test_a_program_that_has_released_its_context_and_a_buffers_parent(tmp_path):
    trace = capture(tmp_path, UNAWARE, "released", kernels=["shift"], env=with_fault("none"))
    file = tmp_path / trace.rows("captures")["shift"]["spec"]
    _, low = strict_json(file.read_text(), "spec")["args"]
    assert trace.stdout == "0 1023\n"
    assert np.array_equal(np.load(file.parent / low["fill"]), np.arange(3072))
    assert np.array_equal(np.load(file.parent / low["expect"]), np.arange(3072) % 2048)


@foreign
def test_compiled_and_linked_programs(tmp_path):
    # PoCL cannot find a given header if its cache has a space in its path, as the build folder may.
    env = {"POCL_CACHE_DIR": str(tmp_path / "cache")}
    spec = capture(tmp_path, *SUBJECT, "linked", env=env).rows("captures")["linked"]["spec"]
    assert measure(tmp_path / spec).only["verified"]


@foreign
def test_what_cannot_be_captured_has_a_reason(tmp_path):
    trace = capture(tmp_path, *SUBJECT, "uncapturable", flags=["--capture-limit", "256KiB"])
    reasons = sorted(row["reason"] for row in trace.summary["captures"])
    for reason, words in zip(
        reasons, ["SVM pointer", "user event", "callback", "512 KiB", "binary"], strict=True
    ):
        assert words in reason in trace.stderr
    assert list((tmp_path / "my specs").iterdir()) == []


@foreign
def test_dependence_on_the_work_group_is_found_in_the_source(tuned_image):
    # With idle kernels, PoCL need not compile each one.
    trace = Trace(
        tuned_image,
        *SUBJECT,
        "launch_all",
        KERNELS / "groups.cl",
        flags=APPLY,
        env=with_fault("idle_kernels"),
    )
    reasons = {name: row["reason"] for name, row in trace.rows("changes").items()}
    assert len(reasons) == 10
    for name, reason in reasons.items():
        assert (reason == "the tune file does not have it") == name.startswith("free_"), (name, reason)
    assert "reqd_work_group_size" in reasons["bound_by_attribute"]


@foreign
def test_only_hot_launches_become_specs(tmp_path):
    hot, cold = capture(tmp_path, *SUBJECT, "lopsided").summary["captures"]
    assert list(tmp_path.glob("my specs/*.json")) == [tmp_path / hot["spec"]]
    assert cold["global"] == [32] and "under 1%" in cold["reason"]


def test_capturing_again_keeps_an_edited_spec(tmp_path):
    first, second = (capture(tmp_path, UNAWARE, "spin").rows("captures")["spin"]["spec"] for _ in range(2))
    assert first == second
    source = (tmp_path / first).with_suffix("") / "source.cl"
    source.write_text("// Mine.")
    assert "has been edited, and is kept" in capture(tmp_path, UNAWARE, "spin").stderr
    assert source.read_text() == "// Mine."


@pytest.mark.parametrize("addition", ["// Mine.\n", '"bytes": 64,'])
def test_an_edit_that_changes_no_launch_is_kept_too(addition, tmp_path):
    spec = tmp_path / capture(tmp_path, UNAWARE, "spin").rows("captures")["spin"]["spec"]
    edited = "{" + addition + spec.read_text()[1:]
    spec.write_text(edited)
    assert "has been edited, and is kept" in capture(tmp_path, UNAWARE, "spin").stderr
    assert spec.read_text() == edited


def spec_of(folder, trace, kernel):
    file = folder / trace.rows("captures")[kernel]["spec"]
    return file, strict_json(file.read_text(), "spec")


@foreign
def test_equal_contents_take_their_room_once(tmp_path):
    names = ["step0", "step1", "step2"]
    trace = capture(tmp_path, *SUBJECT, "chain", kernels=names, flags=["--capture-limit", "2MiB"])
    files, specs = zip(*(spec_of(tmp_path, trace, name) for name in names), strict=True)
    assert specs[0]["args"][0]["expect"] == specs[1]["args"][1]["fill"]
    assert (specs[2]["args"][0]["fill"], specs[2]["args"][0]["expect"]) == (0, {"each": np.float32(0.1)})
    assert len(list(tmp_path.glob("my specs/**/*.npy"))) == 2
    assert all(row["verified"] for row in measure(*files).details.values())


@foreign
def test_a_hot_launch_takes_the_room_of_a_cold_one(tmp_path):
    names = ["bump", "hot"]
    trace = capture(tmp_path, *SUBJECT, "hot_after_cold", kernels=names, flags=["--capture-limit", "600KiB"])
    assert "a hotter launch took its room" in trace.rows("captures")["bump"]["reason"]
    assert measure(spec_of(tmp_path, trace, "hot")[0]).only["verified"]
    assert len(list(tmp_path.glob("my specs/**/*.npy"))) == 2


def test_a_launch_that_changes_nothing_gives_way_to_a_later_one(tmp_path):
    source = "kernel void late(global uint* v, uint is_first) { v[get_global_id(0)] += 1 - is_first; }"
    file, spec = spec_of(tmp_path, capture(tmp_path, UNAWARE, "first_differs", source, "-w"), "late")
    assert spec["args"][1]["value"] == 0 and measure(file).only["verified"]


def test_capturing_again_removes_the_data_that_no_spec_uses(tmp_path):
    def data_after(steps):
        capture(tmp_path, UNAWARE, "spin", 1, steps)
        return set(tmp_path.glob("my specs/data/*"))

    first, second = data_after(1), data_after(2)
    assert len(first) == len(second) == 2 and len(first & second) == 1
    (spec,) = tmp_path.glob("my specs/*.json")
    copy = shutil.copy(spec, spec.with_name("mine.json"))
    assert data_after(3) > second and measure(copy).only["verified"]


@foreign
def test_normalized_images_and_arrays_are_reproduced(tmp_path):
    file, spec = spec_of(tmp_path, capture(tmp_path, *SUBJECT, "pictures"), "blend")
    to, _, layers = spec["args"]
    assert (to["channels"], to["normalized"], to["type"]) == ("BGRA", True, "uchar4")
    assert (layers["image"], layers["layers"], layers["type"]) == ([16, 8], 2, "ushort")
    row = measure(file).only
    assert row["verified"] and "local" not in row and spec["baseline"] == {"local": "driver"}


@foreign
def test_a_buffer_of_which_little_changes_is_right_in_every_launch(tmp_path):
    file, _ = spec_of(tmp_path, capture(tmp_path, *SUBJECT, "small_change"), "bump")
    source = file.with_suffix("") / "source.cl"
    check = 'const int i = get_global_id(0); if (a[i] != i) printf("not restored");'
    source.write_text(f"kernel void bump(global int* a) {{ {check} a[i] += 1; }}")
    result = clgauge(file, *QUICK, "--benchmark_format=json")
    assert Report(result.stdout).only["verified"] and "not restored" not in result.stderr


def test_the_baseline_is_the_programs_own_launch(tuned_image):
    (file,) = tuned_image.glob("my specs/blur*.json")
    assert measure(file).only["local"] == [1, 1]
    tunings = json.loads((tuned_image / "tuned.json").read_text())["tunings"]
    assert [one["baseline"]["local"] for one in tunings if one["kernel"] == "blur"] == [[1, 1]]


@pytest.mark.parametrize(("device", "is_warned"), [(None, True), ("Other", False)])
def test_a_replay_is_held_against_the_traced_time(tmp_path, device, is_warned):
    file, spec = spec_of(tmp_path, capture(tmp_path, UNAWARE, "spin"), "spin")
    assert spec["traced"]["time_ns"] > 0
    spec["traced"] = {"device": device or spec["traced"]["device"], "time_ns": 5e9}
    file.write_text(json.dumps(spec))
    words = "the launch took 5.000 s in the program"
    assert (words in str(measure(file).only["warnings"])) == is_warned
    assert (words in clgauge("tune", file, "--budget", 1).stdout) == is_warned


@foreign
def test_caches_of_binaries_are_turned_off(tmp_path):
    env = {"CLFFT_CACHE_PATH": "cache"}
    assert capture(tmp_path, *SUBJECT, "cache_settings", env=env).stdout == "0 None\n"
    assert Trace(tmp_path, *SUBJECT, "cache_settings", env=env).stdout == "None cache\n"


@pytest.mark.parametrize(
    ("fault", "flags", "is_timed"),
    [("gpu", [], False), ("gpu", ["--timing=sampled"], True), ("none", ["--timing=none"], False)],
)
def test_apply_does_not_time_a_gpu_unless_asked(tuned_image, tmp_path, fault, flags, is_timed):
    apply_edited(tuned_image, tmp_path, lambda _: None)
    report = clgauge("trace", *APPLY, *flags, "--", *IMAGE, cwd=tmp_path, env=with_fault(fault)).stderr
    assert ("busy" in report, "not timed" in report) == (is_timed, not is_timed)
    assert "32x2" in report and "warning" not in report


def test_a_mistyped_kernel_name(tmp_path):
    trace = capture(tmp_path, UNAWARE, "spin", kernels=["spun"])
    assert trace.summary["captures"] == [] and "Did you mean 'spin'?" in trace.stderr


@pytest.mark.parametrize(
    ("second", "keys", "message"),
    [
        ({"type": "float", "alias": "otu"}, {}, "Did you mean 'out'?"),
        ({"type": "float", "alias": "out", "offset": 4}, {}, "no buffer can start 4 bytes into out"),
        ({"type": "float", "alias": "out", "offset": 4096}, {}, "below 256"),
        ({"type": "float", "alias": "out", "fill": 0}, {}, "an alias takes no 'fill'"),
        ({"type": "int", "alias": "out"}, {}, "must be a buffer of type float"),
        ({"type": "float", "count": 4, "offset": 0}, {}, "without 'alias' takes no 'offset'"),
        ({"type": "bytes", "value": "0g"}, {}, "two hexadecimal digits"),
        ({"type": "null"}, {"offset": [-1]}, "is not an offset"),
        ({"type": "null"}, {"offset": [0, 0]}, "'offset' is 2-dimensional"),
    ],
)
def test_mistakes_in_the_keys_that_captures_use(tmp_path, second, keys, message):
    source = "kernel void k(global float* out, global float* other) { out[get_global_id(0)] = 1; }"
    spec = write_spec(tmp_path, source, args=[buffer("out"), {"name": "other"} | second], **keys)
    assert message in clgauge("tune", spec, status=2).stderr
