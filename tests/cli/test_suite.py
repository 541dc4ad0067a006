"""The built-in suite."""

import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from harness import CLGAUGE, QUICK, ROOT, SANITIZED, Report, clgauge, measure, run, with_fault

SMALL_DEVICE = {"POCL_MEMORY_LIMIT": "1", "POCL_MAX_WORK_GROUP_SIZE": "64"}
ONE_SAMPLE = "--benchmark_min_time=1x"


def test_every_row_is_verified_and_compare_py_reads_the_file(tmp_path):
    out = tmp_path / "r.json"
    without_large = ["--benchmark_filter=-MiB"] if SANITIZED else []
    tables = clgauge(*QUICK, ONE_SAMPLE, *without_large, "--out", out, env=SMALL_DEVICE).stdout
    report = Report(out.read_text())
    assert {name.split("/")[0] for name in report.rows} == {
        "compute",
        "memory",
        "launch",
        "transfer",
        "sweep",
    }
    for name, row in report.rows.items():
        assert row["verified"] == 1 or "limit of 64 work-items" in row["skip_message"], name
    assert tables.startswith("Device: ") and max(len(line) for line in tables.splitlines()[1:]) <= 110
    assert str(ROOT) not in out.read_text()
    compared = run(sys.executable, "/usr/share/benchmark/compare.py", "benchmarks", out, out).stdout
    assert "memory/triad" in compared


def test_kernels_that_do_nothing_fail_verification():
    words = ["--benchmark_filter=fp32|memory|launch|local:16$|local:8x8"]
    report = measure(*words, ONE_SAMPLE, status=1, env=with_fault("idle_kernels") | SMALL_DEVICE)
    assert [details["status"] for details in report.details.values()] == ["wrong_result"] * 9


@pytest.mark.skipif(SANITIZED, reason="Oclgrind and ASan both want to be loaded first")
@pytest.mark.parametrize(
    "words", [["--benchmark_filter=-MiB|256KiB"], ["--benchmark_filter=copy", "--cache=cold"]]
)
def test_our_kernels_are_clean_under_oclgrind(words, tmp_path):
    log = tmp_path / "log"
    checks = ["--data-races", "--check-api", "--log", log, "--global-mem-size", 1 << 19]
    flags = [*QUICK, ONE_SAMPLE, "--benchmark_format=json", "--device=oclgrind", "--processes=0"]
    report = Report(run("oclgrind", *checks, CLGAUGE, *flags, *words).stdout)
    assert all(row["verified"] == 1 for row in report.rows.values())
    assert log.read_text() == ""


def test_progress_shows_only_on_a_terminal():
    words = [*QUICK, "--benchmark_filter=launch/"]
    assert clgauge(*words).stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run([CLGAUGE, *words], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert b"[2/2] launch/throughput" in os.read(ours, 4096)


@pytest.mark.parametrize("file", sorted(Path(ROOT, "results").glob("*.json")), ids=lambda file: file.name)
def test_reference_results_fit_the_format(file):
    assert all(row["verified"] == 1 for row in Report(file.read_text()).rows.values())
