"""The journal, and the ways in which a tuning can be cut short."""

import contextlib
import json
import os
import random
import resource
import signal
import time
from pathlib import Path

import pytest
from harness import (
    CLGAUGE,
    KERNELS,
    buffer,
    clgauge,
    journalled,
    start,
    tune,
    wait_until,
    with_fault,
    write_spec,
)

SOURCE = """#include "value.h"
kernel void k(global float* out, global const float* in) { out[get_global_id(0)] = VALUE + in[0]; }"""
ARGS = [buffer("out", access="out"), buffer("in", access="in", fill="in.raw")]


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "tuned.json"
        self.journal = folder / "tuned.json.journal"
        (folder / "value.h").write_text("#define VALUE 1\n")
        (folder / "in.raw").write_bytes(bytes(256))
        self.write()

    def write(self, source=SOURCE, **keys):
        self.spec = write_spec(
            self.folder, source, **{"args": ARGS, "local": [8], "parameters": {"P": [1, 2]}} | keys
        )

    def tune(self, *words, **keywords):
        return tune(self.spec, self.out, *words, **keywords)

    def start(self, *words, **keywords):
        return start(CLGAUGE, "tune", self.spec, "--out", self.out, *words, **keywords)

    def journalled(self):
        return journalled(self.out)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def living_members(group):
    members = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, its_group = stat.read_text().rpartition(")")[2].split()[:3]
            members += [stat] if int(its_group) == group and state != "Z" else []
    return members


def test_twenty_kills_lose_nothing_and_repeat_nothing(project):
    project.write(parameters={"P": "range(40)"})
    moments = random.Random(1)
    earlier = []
    for kill in range(20):
        process = project.start("--jobs=1")
        if kill % 2:
            wait_until(lambda: len(project.journalled()) > len(earlier) or process.poll() is not None)  # noqa: B023
        time.sleep(moments.uniform(0, 0.003 if kill % 2 else 0.15))
        process.kill()
        process.communicate()
        now = project.journalled()
        assert now[: len(earlier)] == earlier
        earlier = now
    tuning = project.tune()
    assert tuning["resumed"] == len(earlier) >= 10
    assert sorted(trial["parameters"]["P"] for trial in project.journalled()) == list(range(40))
    assert [trial["samples_ns"] for trial in tuning["trials"][: len(earlier)]] == [
        one["samples_ns"] for one in earlier
    ]


def test_a_finished_tuning_is_not_measured_again(project):
    first = project.tune()
    written = project.journal.read_text()
    assert project.tune()["best"] == first["best"] and project.journal.read_text() == written
    assert project.tune("--set", "P=1,3")["resumed"] == 1
    assert project.tune("--fresh")["resumed"] == 0


@pytest.mark.parametrize(
    "edit",
    [
        lambda project: project.write(SOURCE.replace("+", "-")),
        lambda project: (project.folder / "value.h").write_text("#define VALUE 2\n"),
        lambda project: (project.folder / "in.raw").write_bytes(bytes(255) + b"\1"),
        lambda project: project.write(options="-cl-mad-enable"),
        lambda project: project.write(args=[ARGS[0], buffer("in", access="in")]),
    ],
    ids=["kernel", "header", "data", "options", "arguments"],
)
def test_an_edit_discards_the_old_results(edit, project):
    project.tune("--budget=1")
    edit(project)
    assert project.tune("--budget=1")["resumed"] == 0


@pytest.mark.parametrize("include", ['#include "far.h"', '#define NAME "far.h"\n#include NAME'])
def test_an_edit_to_a_header_in_the_working_folder(include, project):
    elsewhere = project.folder / "elsewhere"
    elsewhere.mkdir()
    project.write(SOURCE.replace('#include "value.h"', include))
    for value in (1, 2):
        (elsewhere / "far.h").write_text(f"#define VALUE {value}\n")
        assert project.tune("--budget=1", cwd=elsewhere)["resumed"] == 0


def test_another_driver_discards_them_too(project):
    project.tune("--budget=1")
    assert project.tune("--budget=1", env=with_fault("other_driver"))["resumed"] == 0


def test_a_torn_or_damaged_line_costs_only_itself(project):
    project.write(parameters={"P": [1, 2, 3]})
    project.tune()
    heading, first, second, third, _ = project.journal.read_text().splitlines()
    project.journal.write_text("\n".join([heading, first, second[:40], third[:-9]]))
    assert "journal:3: the line is damaged" in clgauge("tune", project.spec, "--out", project.out).stderr
    assert json.loads(project.out.read_text())["tunings"][0]["resumed"] == 1
    assert project.tune()["resumed"] == 3


def test_a_longer_timeout_retries_what_timed_out(tmp_path):
    words = [KERNELS / "faults.json", tmp_path / "t.json", "--set", "MODE=0,1", "--jobs=1"]
    tune(*words, "--timeout=0.3s")
    assert tune(*words, "--timeout=0.3s")["resumed"] == 2
    assert tune(*words, "--timeout=0.4s")["resumed"] == 1


@pytest.fixture
def stuck(project):
    """A tuning whose first candidate is done, and whose second never ends."""
    project.write(SOURCE.replace("{ out", "{ while (P == 2 + *(volatile global float*)in) {} out"))
    process = project.start("--timeout=10m")
    wait_until(project.journalled)
    yield process
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def test_ctrl_c_prints_the_best_so_far(project, stuck):
    os.killpg(stuck.pid, signal.SIGINT)
    assert "Best so far: P=1" in stuck.communicate(timeout=60)[0] and stuck.returncode == 130
    assert json.loads(project.out.read_text())["tunings"][0]["interrupted"]
    assert not living_members(stuck.pid)


def test_no_worker_outlives_a_killed_parent(stuck):
    time.sleep(0.5)
    assert len(living_members(stuck.pid)) > 1
    stuck.kill()
    wait_until(lambda: not living_members(stuck.pid), seconds=30)


def test_a_second_run_on_one_journal_is_refused(project, stuck):
    assert (
        "another tuning is using it" in clgauge("tune", project.spec, "--out", project.out, status=2).stderr
    )
    assert len(project.journalled()) == 1 and stuck.poll() is None


def test_a_full_disk_harms_no_earlier_file(project):
    project.tune("--budget=1")
    files = {path: path.read_bytes() for path in (project.out, project.journal)}
    # Python ignores SIGXFSZ, so a write past the limit fails as on a full disk.
    process = project.start("--jobs=1", restore_signals=False)
    process.send_signal(signal.SIGSTOP)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    while not children.read_text():  # The worker needs room for its compiler, so it starts first.
        process.send_signal(signal.SIGCONT)
        time.sleep(0.001)
        process.send_signal(signal.SIGSTOP)
    room = len(files[project.journal]) + 20
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, room))
    process.send_signal(signal.SIGCONT)
    assert "journal: cannot be written" in process.communicate(timeout=120)[1] and process.returncode == 2
    assert {path: path.read_bytes() for path in files} == files
    assert project.tune()["resumed"] == 1


@pytest.mark.parametrize("name", ["tuned.json", "tuned.json.journal"])
def test_another_kind_of_file_is_not_overwritten(name, project):
    (project.folder / name).write_text("my notes\n")
    assert name in clgauge("tune", project.spec, "--out", project.out, status=2).stderr
    assert (project.folder / name).read_text() == "my notes\n"
