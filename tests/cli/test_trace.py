"""Profiling, and leaving the program as it is."""

import os
import re
import shutil
import signal
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from harness import CLGAUGE, clgauge, run, start, wait_until, with_fault, with_libraries_in
from tracing import SUBJECT, UNAWARE, UNCACHED, Trace, foreign


def system_loader():
    return Path(re.search(r"libOpenCL\S* => (\S+)", run("ldd", UNAWARE).stdout)[1])


@pytest.fixture
def old_loader(tmp_path):
    """The system's loader, made blind to layers as the CUDA toolkit's is."""
    blind = system_loader().read_bytes().replace(b"OPENCL_LAYERS", b"NO_SUCH_THING")
    (tmp_path / "libOpenCL.so.1").write_bytes(blind)
    return with_libraries_in(tmp_path)


@pytest.mark.parametrize("flags", [[], ["--preload"]])
def test_counts_are_exact_over_threads_and_queues(tmp_path, flags):
    trace = Trace(tmp_path, UNAWARE, "threads", flags=flags)
    assert trace.stdout == "250\n" * 4
    assert trace.calls() == {"spin": 1000} and trace.calls("transfers") == {"read": 4}
    assert trace.summary["preloaded"] == bool(flags) and trace.summary["warnings"] == []
    launches = [span for span in trace.spans if span["name"] == "spin"]
    assert len(launches) == 1000 and len({span["tid"] for span in launches}) == 4
    for earlier, later in pairwise(sorted(trace.spans, key=lambda span: (span["tid"], span["ts"]))):
        assert earlier["tid"] != later["tid"] or earlier["ts"] + earlier["dur"] <= later["ts"] + 1e-6

    durations = sorted(span["dur"] * 1000 for span in launches)
    row = trace.rows("kernels")["spin"]
    assert row["total_ns"] == pytest.approx(sum(durations))
    assert row["median_ns"] == pytest.approx((durations[499] + durations[500]) / 2, rel=0.002)
    busy = until = 0
    for begin, end in sorted((s["ts"], s["ts"] + s["dur"]) for s in trace.spans if s["cat"] != "build"):
        busy, until = busy + max(0, end - max(begin, until)), max(until, end)
    assert trace.summary["devices"][0]["busy_ns"] == pytest.approx(busy * 1000)


def test_sampling_counts_all_launches_and_times_some(tmp_path):
    trace = Trace(tmp_path, UNAWARE, "spin", 3000, flags=["--timing", "sampled"])
    row = trace.rows("kernels")["spin"]
    assert (trace.stdout, row["calls"], row["estimated"], trace.summary["warnings"]) == (
        "3000\n",
        3000,
        True,
        [],
    )
    durations = [span["dur"] * 1000 for span in trace.spans if span["name"] == "spin"]
    assert 180 < len(durations) == row["timed_calls"] < 400
    assert 3000 * min(durations) <= row["total_ns"] <= 3000 * max(durations)


@pytest.mark.parametrize(
    ("fault", "flags", "is_sampled"),
    [
        ("gpu", [], True),
        ("none", [], False),
        ("gpu", ["--timing=all"], False),
        ("gpu", ["--out=t.json"], False),
    ],
)
def test_who_is_sampled(tmp_path, fault, flags, is_sampled):
    report = clgauge("trace", *flags, "--", UNAWARE, "spin", 300, env=with_fault(fault), cwd=tmp_path).stderr
    assert re.search(r"spin +300 ", report) and "warning" not in report
    assert ("is estimated" in report) == is_sampled


def test_more_launches_than_the_ring_holds(tmp_path):
    result = clgauge("trace", "--", UNAWARE, "spin", 40_000, 0, 1000)
    assert re.search(r"spin +40000 ", result.stderr) and "warning" not in result.stderr


@foreign
def test_the_program_cannot_tell(tmp_path):
    def observe(*prefix):
        command = [*prefix, *SUBJECT, "observations"]
        result = subprocess.run(command, input=b"typed", capture_output=True, env=os.environ | UNCACHED)
        return result.returncode, result.stdout.decode()

    alone = observe()
    assert alone[0] == 7 and "typed" in alone[1]
    assert observe(CLGAUGE, "trace", "--") == alone
    assert observe(CLGAUGE, "trace", "--preload", "--capture", tmp_path, "--") == alone


@foreign
def test_transfers_builds_idle_time_and_hints(tmp_path):
    trace = Trace(tmp_path, *SUBJECT, "wasteful")
    moved = {(row["name"], row["host_memory"]): row["bytes"] for row in trace.summary["transfers"]}
    assert moved == {
        ("write", "pageable"): 8 << 20,
        ("read", "pinned"): 8 << 20,
        ("read", "pageable"): 3 * 256,
        ("write rectangle", "pageable"): 64,
        ("fill", None): 4096,
        ("copy", None): 1024,
        ("map", None): 0,
        ("unmap", None): 0,
    }
    assert [(row["kernels"], row["count"]) for row in trace.summary["builds"]] == [(["bump"], 3)]
    assert trace.summary["devices"][0]["idle_ns"] > 0.19e9
    hints = {hint["kind"]: hint["message"] for hint in trace.summary["hints"]}
    assert set(hints) == {"pageable_transfer", "local_size_one", "short_launches", "repeated_build"}
    assert all(message in trace.stderr for message in hints.values())


@foreign
def test_many_small_transfers_that_take_the_time_get_a_hint(tmp_path):
    (hint,) = Trace(tmp_path, *SUBJECT, "small_writes").summary["hints"]
    assert hint["kind"] == "pageable_transfer" and "average only 32 KiB" in hint["message"]


@foreign
def test_build_options_are_shown_whole(tmp_path):
    step = "+".join("1" * 60)
    assert f"-DSTEP={step} " in Trace(tmp_path, *SUBJECT, "bump", 1, step).stderr


def test_the_next_run_removes_the_folders_of_a_killed_one(tmp_path):
    def start_tracing(mark):
        words = ["trace", "--capture", tmp_path, "--", "sh", "-c", f"touch {mark}; exec sleep 60"]
        process = start(CLGAUGE, *words, env=os.environ | {"TMPDIR": str(tmp_path)}, cwd=tmp_path)
        wait_until((tmp_path / mark).exists)
        return process

    living = start_tracing("living")
    in_use = set(tmp_path.glob(".clgauge-*"))
    killed = start_tracing("killed")
    killed.kill()
    killed.communicate()
    assert len(in_use) == 2 and len(set(tmp_path.glob(".clgauge-*"))) == 4
    clgauge("trace", "--", "true", env={"TMPDIR": str(tmp_path)})
    assert set(tmp_path.glob(".clgauge-*")) == in_use
    living.terminate()
    living.communicate()


@foreign
def test_endless_shapes_share_a_row(tmp_path):
    rows = Trace(tmp_path, *SUBJECT, "shapes").summary["kernels"]
    assert sorted((row["calls"], row["local"]) for row in rows) == [(44, "various"), (256, [32])]


@foreign
def test_binaries_are_told_apart(tmp_path):
    rows = Trace(tmp_path, *SUBJECT, "binaries").summary["kernels"]
    assert sorted(row["calls"] for row in rows) == [1, 2]


@foreign
def test_a_stuck_command_hides_no_others(tmp_path):
    row = Trace(tmp_path, *SUBJECT, "unordered").rows("kernels")["bump"]
    assert (row["calls"], row["timed_calls"]) == (51, 50)


@foreign
def test_child_processes(tmp_path):
    # Behind another layer, since ocl-icd cuts the list of layers that a child inherits.
    trace = Trace(tmp_path, *SUBJECT, "family", env=with_fault("none"))
    assert trace.calls() == {"bump": 7} and trace.summary["processes"] == 2
    assert len({span["pid"] for span in trace.spans}) == 2


@foreign
def test_a_crash_keeps_the_record(tmp_path):
    trace = Trace(tmp_path, *SUBJECT, "crash", flags=["--capture", "specs"], status=-signal.SIGSEGV)
    assert trace.rows("kernels")["bump"]["timed_calls"] == 3 and trace.summary["signal"] == signal.SIGSEGV
    assert len(list(tmp_path.glob("specs/*.json"))) == 1


@foreign
def test_a_signal_reaches_the_program(tmp_path):
    env = os.environ | UNCACHED | {"TMPDIR": str(tmp_path)}
    process = start(CLGAUGE, "trace", "--", *SUBJECT, "linger", env=env)
    process.stdout.readline()
    process.terminate()
    assert re.search(r"bump +3 ", process.communicate()[1]) and process.returncode == 9
    assert list(tmp_path.glob(".clgauge*")) == []


@pytest.mark.parametrize("fault", ["no_profiling", "no_stamps", "backwards"])
def test_a_driver_without_times_still_gives_counts(tmp_path, fault):
    trace = Trace(tmp_path, UNAWARE, "spin", 10, env=with_fault(fault))
    row = trace.rows("kernels")["spin"]
    assert (trace.stdout, row["calls"], row["timed_calls"]) == ("10\n", 10, 0)
    assert "the times leave out 11 commands" in trace.stderr


def test_a_loader_that_ignores_layers(tmp_path, old_loader):
    trace = Trace(tmp_path, UNAWARE, "spin", 10, env=old_loader)
    assert trace.summary["preloaded"] and trace.calls() == {"spin": 10}

    hidden = ["env", f"LD_LIBRARY_PATH={old_loader['LD_LIBRARY_PATH']}", UNAWARE, "spin", 10]
    assert "add --preload" in Trace(tmp_path, *hidden).summary["warnings"][0]
    assert Trace(tmp_path, *hidden, flags=["--preload"]).calls() == {"spin": 10}


@foreign
def test_a_loader_that_is_closed_and_opened_again(tmp_path):
    probe = f"""import _ctypes, ctypes, runpy
loader = ctypes.CDLL("libOpenCL.so.1")
loader.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
_ctypes.dlclose(loader._handle)
runpy.run_path({str(SUBJECT[1])!r})"""
    assert Trace(tmp_path, sys.executable, "-c", probe, "bump").calls() == {"bump": 3}


@foreign
def test_two_loaders_in_one_process(tmp_path):
    copy = shutil.copy(system_loader(), tmp_path / "bundled.so")
    assert Trace(tmp_path, *SUBJECT, "second_loader", copy).calls() == {"bump": 3}


@foreign
def test_clpeak(tmp_path):
    trace = Trace(tmp_path, "clpeak", "--platform", 0, "--device", 0, "--kernel-latency")
    assert "Kernel launch latency" in trace.stdout and sum(trace.calls().values()) > 100


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["touch", "ran"], "must come after --"),
        (["touch", "--its-flag", "ran"], "must come after --"),
        (["--"], "must come after --"),
        (["--", "./missing"], "not an executable file"),
        (["--", "no-such-program"], "no such program on PATH"),
        (["--out", "missing/t.json", "--", "touch", "ran"], "cannot be written"),
        (["--capture", "file/specs", "--", "touch", "ran"], "cannot be made"),
        (["--capture", "specs", "--capture-limit", "lots", "--", "touch", "ran"], "--capture-limit"),
        (["--kernel", "k", "--", "touch", "ran"], "requires --capture"),
        (["--apply", "missing.json", "--", "touch", "ran"], "cannot be read"),
        (["--apply", "file", "--", "touch", "ran"], "no tuning of a captured launch"),
        (["--apply", "file", "--out", "file", "--", "touch", "ran"], "would overwrite an input"),
    ],
)
def test_bad_input_is_refused_before_the_program_runs(tmp_path, words, message):
    (tmp_path / "file").write_text('{"format_version": 1, "tunings": []}')
    assert message in clgauge("trace", *words, status=2, cwd=tmp_path).stderr
    assert not (tmp_path / "ran").exists()
