"""Boards that share a name, emulators, and cards without an energy counter."""

import csv
import io
import json
import shlex

import pytest
from harness import (
    BUILD,
    KERNELS,
    QUICK,
    ROOT,
    buffer,
    clgauge,
    measure,
    run,
    strict_json,
    tune,
    with_fault,
    with_libraries_in,
    write_spec,
)
from runs import around, compare, write_run
from tracing import UNAWARE, Trace

GIB = 1 << 30
SOURCE = "kernel void k(global float* out) { out[get_global_id(0)] = 1; }"
TWO_DEVICES = {"POCL_DEVICES": "pthread pthread", "OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}


def board(**facts):
    """PoCL as one of AMD's cards. With TWO_DEVICES, "a,b" gives each its own value."""
    facts = {
        "name": "gfx1100",
        "board": "RX 7900 XTX",
        "units": 48,
        "memory": 24 * GIB,
        "driver": 3602,
    } | facts
    return with_fault("board") | {f"FAKE_{fact.upper()}": str(value) for fact, value in facts.items()}


OTHER_BOARDS = pytest.mark.parametrize(
    ("other", "difference"),
    [
        (board(board="W7900"), "the board is RX 7900 XTX there, and W7900 here"),
        (board(units=42), "the number of compute units is 48 there, and 42 here"),
        (board(memory=20 * GIB), "the device's memory is 24 GiB there, and 20 GiB here"),
    ],
    ids=["name", "units", "memory"],
)


@pytest.fixture
def spec(tmp_path):
    keys = {"sizes": {"n": 64}, "global": ["n"], "local": [16], "parameters": {"P": [1, 2]}}
    return write_spec(tmp_path, SOURCE, args=[buffer("out", count="n", access="out")], **keys)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "tuned.json"


def tunings_in(file):
    return strict_json(file.read_text(), "tune")["tunings"]


def edit_tunings(file, edit):
    document = json.loads(file.read_text())
    for tuning in document["tunings"]:
        edit(tuning)
    file.write_text(json.dumps(document))


def run_tuned(spec, file, env):
    """The value of P, and the warnings about the tuning."""
    details = measure(spec, "--tuned", file, env=env).only
    return details["parameters"]["P"], " ".join(text for text in details["warnings"] if "tuned" in text)


def listing(*words, env):
    return strict_json(clgauge("devices", "--json", *words, env=env).stdout, "devices")


def test_the_board_is_shown_and_can_be_chosen():
    env = TWO_DEVICES | board(board="RX 7900 XTX,RX 7900 XT")
    assert [one["board_name"] for one in listing(env=env)["devices"]] == ["RX 7900 XTX", "RX 7900 XT"]
    assert "1: gfx1100 (RX 7900 XT, cpu 0:1" in clgauge("devices", env=env).stdout
    assert listing("--device", "gfx1100 (RX 7900 XT)", env=env)["chosen"] == 1
    assert listing(env=TWO_DEVICES)["devices"][0]["board_name"] == ""


def test_twins_at_one_location_do_not_get_one_address():
    assert [one["pci_address"] for one in listing(env=TWO_DEVICES | board())["devices"]] == ["", ""]


@OTHER_BOARDS
def test_each_board_keeps_its_tuning_and_its_journal(spec, out, other, difference):
    tune(spec, out, "--set", "P=2", env=board())
    chosen, warning = run_tuned(spec, out, other)
    assert chosen == 2 and f"tuned on another board ({difference})" in warning

    assert tune(spec, out, env=other)["resumed"] == 0
    assert [len(tuning["trials"]) for tuning in tunings_in(out)] == [2, 1]
    assert tune(spec, out, env=board())["resumed"] == 1
    assert tune(spec, out, env=other)["resumed"] == 2
    assert len(tunings_in(out)) == 2


def test_starting_afresh_leaves_the_other_boards_journal(spec, out):
    for env in (board(), board(board="W7900")):
        tune(spec, out, env=env)
    assert tune(spec, out, "--fresh", "--budget=1", env=board())["resumed"] == 0
    assert tune(spec, out, env=board(board="W7900"))["resumed"] == 2


def test_the_own_board_beats_nearer_sizes_and_a_newer_tuning(spec, out):
    tune(spec, out, "--set", "P=2", "--set", "n=128", env=board())
    tune(spec, out, "--set", "P=1", env=board(board="W7900"))
    assert run_tuned(spec, out, board()) == (2, "this configuration was tuned at n=128.")
    assert run_tuned(spec, out, board(board="W7900")) == (1, "")
    assert "ran untuned" in run_tuned(spec, out, board(name="gfx1030"))[1]


def test_a_fresh_tuning_of_another_board_does_not_hide_a_stale_one(spec, out):
    tune(spec, out, env=board())
    (spec.parent / "k.cl").write_text(SOURCE.replace("1", "2"))
    tune(spec, out, env=board(units=42))
    assert "has changed since" in run_tuned(spec, out, board())[1]


def test_a_twin_or_a_reboot_is_the_same_board(spec, out):
    tune(spec, out, env=board())
    twin = TWO_DEVICES | board(memory=24 * GIB - 4096) | {"CLGAUGE_DEVICE": "1"}
    assert run_tuned(spec, out, twin)[1] == ""
    assert tune(spec, out, env=twin)["resumed"] == 2 and len(tunings_in(out)) == 1


def test_another_driver_is_warned_of_and_then_replaces_the_tuning(spec, out):
    tune(spec, out, env=board())
    warning = run_tuned(spec, out, board(driver=3649))[1]
    assert "with another driver (the driver is 3602 there, and 3649 here)" in warning
    tune(spec, out, env=board(driver=3649))
    assert [tuning["device"]["driver"] for tuning in tunings_in(out)] == ["3649"]


def test_files_without_the_facts_match_by_name(spec, out):
    tune(spec, out, "--set", "P=2", env=board())
    facts = ["board_name", "compute_units", "global_memory_bytes"]
    edit_tunings(out, lambda tuning: [tuning["device"].pop(fact) for fact in facts])
    journal = out.with_suffix(".json.journal")
    lines = [json.loads(line) for line in journal.read_text().splitlines()]
    older = [{key: line[key] for key in line if key not in ("board_name", "memory_bytes")} for line in lines]
    assert older[1]["key"].endswith(" n=64 / gfx1100 / Portable Computing Language / 3602 / 48 units")
    journal.write_text("".join(json.dumps(line) + "\n" for line in older))

    other = board(board="W7900", memory=48 * GIB)
    assert run_tuned(spec, out, other | {"FAKE_UNITS": "8"}) == (2, "")
    assert tune(spec, out, env=other)["resumed"] == 1
    assert [tuning["device"]["board_name"] for tuning in tunings_in(out)] == ["W7900"]
    # The older lines now lie with one board's new ones.
    assert tune(spec, out, env=board())["resumed"] == 0


def test_only_one_kind_of_board_shares_a_search(spec, out):
    env = TWO_DEVICES | board(board="RX 7900 XTX,W7900")
    refusal = clgauge("tune", spec, "--devices=0,1", env=env, status=2).stderr
    assert "the board is RX 7900 XTX for device 0, and W7900 for device 1" in refusal
    trials = tune(spec, out, "--devices=all", env=env)["trials"]
    assert "device 1" not in [trial.get("measured_on") for trial in trials]
    clgauge("tune", spec, "--devices=0,1", env=TWO_DEVICES | board(memory=f"{24 * GIB},{24 * GIB - 4096}"))


def test_exports_and_the_report_tell_boards_apart(spec, out, tmp_path):
    for env in (board(), board(units=42)):
        tune(spec, out, "--set", "P=1", env=env)
    rows = csv.DictReader(io.StringIO(clgauge("export", out, "--format=csv").stdout))
    assert [(row["device"], row["board"], row["compute_units"], row["memory_bytes"]) for row in rows] == [
        ("gfx1100", "RX 7900 XTX", units, str(24 * GIB)) for units in ("42", "48")
    ]

    clgauge("export", out, "--out", tmp_path / "tuned.h")
    (tmp_path / "main.c").write_text(
        """#include <stdio.h>
        #include "tuned.h"
        int main(void) {
          printf("%s %u %.0f", k_tunings[1].board, k_tunings[1].compute_units, k_tunings[1].memory_bytes);
          return 0;
        }\n"""
    )
    run("cc", "-std=c89", "-pedantic", "-Wall", "-Werror", "main.c", cwd=tmp_path)
    assert run(tmp_path / "a.out").stdout == f"RX 7900 XTX 48 {24 * GIB}"

    clgauge("report", out, "--out", tmp_path / "page.html")
    for text in (
        clgauge("export", out, "--format=t4", status=2).stderr,
        (tmp_path / "page.html").read_text(),
    ):
        assert all(f"gfx1100 (RX 7900 XTX), {units} compute units, 24 GiB" in text for units in (42, 48))


def profile_of(path, **facts):
    report = json.loads((ROOT / "results" / "nvidia-h100.json").read_text())
    devices = listing(env=board(**facts))
    report["clgauge"]["device"] = devices["devices"][devices["chosen"]]
    path.write_text(json.dumps(report))
    return path


def test_the_roofs_of_another_board_are_warned_of(tmp_path):
    spec = write_spec(tmp_path, SOURCE, bytes=256, flops=64)
    own, other = profile_of(tmp_path / "own.json"), profile_of(tmp_path / "other.json", units=42)
    words = [spec, *QUICK, "--out", tmp_path / "run.json", "--profile"]
    assert "another board" not in clgauge(*words, own, env=board()).stderr
    assert "compute units is 42 there, and 48 here" in clgauge(*words, other, env=board()).stderr

    def page(*profiles):
        clgauge("report", *profiles, tmp_path / "run.json", "--out", tmp_path / "page.html")
        return (tmp_path / "page.html").read_text()

    assert "kernels under these roofs ran on another board" in page(other)
    both = page(own, other)
    assert "kernels under these roofs ran" not in both and "other.json ran on another board" in both


def test_compare_names_each_difference_in_a_pair_and_in_a_history(tmp_path):
    def run_on(name, **facts):
        device = {
            "name": "gfx1100",
            "board_name": "XTX",
            "compute_units": 48,
            "global_memory_bytes": 24 * GIB,
        }
        return write_run(tmp_path / name, around("a", 1), clgauge={"device": device | facts})

    base = run_on("base.json")
    for facts, words in [
        ({"board_name": "W7900"}, f"the board is XTX in {base}, and W7900 in"),
        ({"compute_units": 42}, f"the number of compute units is 48 in {base}, and 42 in"),
        ({"global_memory_bytes": 20 * GIB}, f"the device's memory is 24 GiB in {base}, and 20 GiB in"),
    ]:
        assert words in compare(base, run_on("new.json", **facts)).warnings
    alike = run_on("new.json", global_memory_bytes=24 * GIB - 4096, pci_address="0001:02:00.0", board_name="")
    assert "differ" not in compare(base, alike).warnings

    past = [run_on(f"past/{day}.json", compute_units=42 if day == 2 else 48) for day in range(4)]
    assert (
        f"units is 42 in {past[2]}, and 48" in compare(base, alike, "--history", tmp_path / "past").warnings
    )


def test_ab_says_when_its_programs_open_other_devices(spec, tmp_path):
    for driver in (3602, 3649):
        words = shlex.join([str(BUILD / "clgauge"), str(spec)])
        (tmp_path / str(driver)).write_text(f'#!/bin/sh\nFAKE_DRIVER={driver} exec {words} "$@"\n')
        (tmp_path / str(driver)).chmod(0o755)
    words = ["ab", "./3602", "./3649", "--allow-same-files", "--threshold=1000%", "--format=json"]
    warnings = json.loads(clgauge(*words, cwd=tmp_path, env=board()).stdout)["warnings"]
    assert "the devices differ: the driver is 3602 for ./3602, and 3649 for ./3649." in warnings


class TestApply:
    IMAGE = (UNAWARE, "image", 64, 2)

    @pytest.fixture(scope="class")
    def tuned(self, tmp_path_factory):
        """blur has the local size 32x2 on the XTX, and 16x4 on the W7900, which is the newer."""
        folder = tmp_path_factory.mktemp("apply")
        capture = Trace(folder, *self.IMAGE, flags=["--capture=specs", "--kernel=blur"], env=board())
        assert "--device 'gfx1100 (RX 7900 XTX)'" in capture.stderr
        for env in (board(), board(board="W7900")):
            tune(next(folder.glob("specs/*.json")), folder / "tuned.json", "--budget=2", env=env)
        sizes = {"RX 7900 XTX": [32, 2], "W7900": [16, 4]}
        edit_tunings(
            folder / "tuned.json", lambda one: one["best"].update(local=sizes[one["device"]["board_name"]])
        )
        edit_tunings(folder / "tuned.json", lambda one: one.update(no_gain=False))
        return folder / "tuned.json"

    def apply(self, file, env):
        trace = Trace(file.parent, *self.IMAGE, flags=["--apply", file], env=env)
        return trace.rows("kernels")["blur"]["local"], " ".join(trace.summary["warnings"])

    def test_each_board_gets_its_own_size(self, tuned):
        assert self.apply(tuned, board(memory=24 * GIB - 4096)) == ([32, 2], "")
        assert self.apply(tuned, board(board="W7900")) == ([16, 4], "")
        assert self.apply(tuned, board(name="gfx1030")) == ([1, 1], "")

    def test_another_board_or_driver_is_warned_of(self, tuned):
        local, warning = self.apply(tuned, board(board="W7800"))
        assert local == [16, 4] and "blur was tuned on another board (the board is W7900 there" in warning
        local, warning = self.apply(tuned, board(driver=3649))
        assert local == [32, 2] and "with another driver (the driver is 3602 there, and 3649 here)" in warning

    def test_a_board_whose_tuning_failed_does_not_borrow_anothers(self, tuned, out):
        def spoil(tuning):
            if tuning["device"]["board_name"] == "RX 7900 XTX":
                tuning["trials"][0]["status"] = "wrong_result"

        out.write_text(tuned.read_text())
        edit_tunings(out, spoil)
        assert self.apply(out, board()) == ([1, 1], "")


@pytest.mark.parametrize("second_type", [2, 4], ids=["cpu", "gpu"])
def test_an_emulator_is_used_only_on_request(second_type):
    env = TWO_DEVICES | board(name="Intel(R) FPGA Emulation Device,real", type=f"8,{second_type}")
    env |= {"CLGAUGE_DEVICE": ""}
    assert listing(env=env)["chosen"] == 1
    assert listing("--device=accelerator", env=env)["chosen"] == 0
    assert clgauge("devices", env=env).stdout.count("its times are not those of any hardware") == 1


@pytest.mark.parametrize(
    ("env", "words", "has_clocks"),
    [
        ({"FAKE_NO_COUNTER": "1"}, "this card has no energy counter", True),
        ({"FAKE_WATTS": "0"}, "this card's energy counter stood still", True),
        ({"FAKE_INIT_ERROR": "9"}, "there are no sensors to read, since NVIDIA's NVML is missing", False),
        (with_fault("pci_amd"), "this device has no sensors that clgauge reads", False),
        ({}, None, True),
    ],
)
def test_energy_says_once_why_there_is_none(env, words, has_clocks, tmp_path):
    (tmp_path / "libnvidia-ml.so.1").symlink_to(BUILD / "tests" / "libfake_nvml.so")
    env = with_fault("pci_khr") | with_libraries_in(tmp_path) | env
    flags = ["--energy", "--set", "n=1024,2048", "--benchmark_format=json"]
    result = clgauge(KERNELS / "saxpy.json", *QUICK, *flags, env=env)
    assert result.stderr.count(f"warning: --energy: {words or ''}") == (1 if words else 0)
    rows = json.loads(result.stdout)["benchmarks"]
    assert [("energy_joules" in row, "clock_mhz" in row) for row in rows] == [(not words, has_clocks)] * 2
