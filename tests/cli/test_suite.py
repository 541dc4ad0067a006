"""The built-in suite."""

import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest
from harness import CLGAUGE, DRIVER, QUICK, ROOT, SANITIZED, Report, clgauge, measure, run, with_fault
from runs import compare

SMALL_DEVICE = {"POCL_MEMORY_LIMIT": "1", "POCL_MAX_WORK_GROUP_SIZE": "64"}
REPEATED_KERNELS = "MiB|:(8|[2-9][0-9]+|1[0-9]{2,})KiB|intensity:([02-9]|1[0-9])|stride:|local:[0-79]"
REPEATED_KERNELS += "|launch/.*_|exp|log|int16|int64|fp64|memory/(mul|add)"
ONE_SAMPLE = "--benchmark_min_time=1x"


def assert_verified_or_explained(report):
    for name, row in report.rows.items():
        assert row["verified"] == 1 or row.get("skip_message"), (name, row)


def test_every_row_is_verified_and_compare_py_reads_the_file(tmp_path):
    out = tmp_path / "r.json"
    # PoCL compiles again for each of these.
    left_out = "local:[3-9]|intensity:([3-9]|1[0-9])" + ("|MiB" if SANITIZED else "")
    if "pocl" not in DRIVER:
        # The driver would choose a size over the limit that SMALL_DEVICE makes it state.
        left_out += "|reduction/local:driver"
    result = clgauge(
        *QUICK, ONE_SAMPLE, "--full", f"--benchmark_filter=-{left_out}", "--out", out, env=SMALL_DEVICE
    )
    report = Report(out.read_text())
    families = {"compute", "memory", "latency", "launch", "transfer", "sweep"}
    assert {name.split("/")[0] for name in report.rows} == families
    assert_verified_or_explained(report)
    lacking = "fp16|mixed|int8_dot|tensor|cycles|size:(192|256|512|1024)MiB|local:"
    assert [
        name for name, row in report.rows.items() if "skipped" in row and not re.search(lacking, name)
    ] == []
    for name, row in report.rows.items():
        assert all(value > 0 for key, value in row.items() if key.endswith("_per_second")), name
    assert "copies nothing" in report.rows["transfer/map"]["label"]
    assert "bytes_per_second" not in report.rows["transfer/map"]
    assert result.stdout.startswith("Device: ") and "generated" not in result.stderr
    assert str(ROOT) not in out.read_text()
    compared = run(sys.executable, "/usr/share/benchmark/compare.py", "benchmarks", out, out).stdout
    assert "memory/triad" in compared


@pytest.fixture(scope="module")
def default_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("profile") / "r.json"
    result = clgauge("--processes=1", "--benchmark_min_time=3x", "--out", out, env=SMALL_DEVICE)
    return result, Report(out.read_text())


def test_the_default_run_is_one_screen(default_run):
    result, _ = default_run
    lines = result.stdout.splitlines()
    # On a busy machine a margin is printed as its two ends, which widens the usual 110 columns.
    assert len(lines) <= 45 and max(map(len, lines[1:])) <= 120
    assert re.search(r"fp32 +[\d.]+ [GT]FLOP/s", result.stdout) and re.search(r"L1 +[\d.]+ ns", result.stdout)
    assert "skipped: compute/int8_dot: " in result.stderr


def test_cache_sizes_are_brackets_beside_the_systems(default_run):
    _, report = default_run
    levels = report.json["clgauge"]["profile"]["cache_levels"]
    latencies = [level["latency_ns"] for level in levels]
    assert len(latencies) >= 2 and latencies == sorted(latencies)
    assert all(level["bytes"] < level["upper_bytes"] for level in levels[:-1])
    stated = [cache["size"] for cache in report.json["context"]["caches"] if cache["type"] == "Data"]
    assert levels[0].get("system_bytes") == next(iter(stated), None)


def test_the_default_run_charts_two_sweeps(default_run):
    result, report = default_run
    sizes = {
        name.split(":")[1]: row["real_time"]
        for name, row in report.rows.items()
        if re.match(r"sweep/saxpy/local:\d", name) and "skipped" not in row
    }
    chart = result.stdout[result.stdout.index("sweep/saxpy") :].splitlines()
    assert [line.split()[0] for line in chart[1:4]] == ["best", "driver", "heuristic"]
    best = min(sizes, key=sizes.get)
    fastest = max(
        row.get("bytes_per_second", 0) for name, row in report.rows.items() if "sweep/saxpy" in name
    )
    assert float(re.search(r"([\d.]+) [MG]B/s", chart[1])[1]) == pytest.approx(
        fastest / (1e9 if fastest > 1e9 else 1e6), rel=0.001
    )
    if report.rows[f"sweep/saxpy/local:{best}"]["bytes_per_second"] == fastest:
        assert chart[1].split()[1] == best
    assert "sweep/transpose" in chart[0]
    assert chart[4][chart[7].index(f" {best} ") + 1] == "█"


def test_a_peak_is_a_low_quantile_with_its_margin_in_the_printed_unit(default_run):
    result, report = default_run
    fp32 = report.details["compute/fp32"]
    first, second, _ = sorted(fp32["samples_ns"])
    assert fp32["quantile"] == 0.1 and fp32["time_ns"] == pytest.approx(0.8 * first + 0.2 * second)
    rate, margin = re.search(r"fp32 +([\d.]+) .FLOP/s +(±[\d.]+|[\d.]+ to [\d.]+)\s", result.stdout).groups()
    most, least = (float(rate) * fp32["time_ns"] / end for end in fp32["interval_ns"])
    wanted = [max(most - float(rate), float(rate) - least)] if "±" in margin else [least, most]
    assert [float(number) for number in re.findall(r"[\d.]+", margin)] == pytest.approx(
        wanted, abs=float(rate) / 100
    )


def test_a_busy_machine_is_named_once_and_the_timer_is_not_blamed():
    core = str(min(os.sched_getaffinity(0)))
    neighbours = [
        subprocess.Popen(["taskset", "-c", core, "sh", "-c", "while :; do :; done"]) for _ in range(2)
    ]
    try:
        words = [
            "--benchmark_filter=compute/(fp32|int32)|size:4KiB",
            "--benchmark_min_time=0.3",
            "--processes=1",
        ]
        notices = run("taskset", "-c", core, CLGAUGE, *words, env=SMALL_DEVICE).stderr
    finally:
        for neighbour in neighbours:
            neighbour.kill()
            neighbour.wait()
    assert notices.count("the machine was busy") == 1
    assert "driver's event times are about" not in notices


def test_every_process_measures_the_first_ones_choice():
    report = measure("--benchmark_filter=memory/read$", "--processes=3", env=SMALL_DEVICE)
    (benchmark,) = report.json["clgauge"]["benchmarks"]
    assert benchmark["name"] == "memory/read/manual_time"
    assert len({repetition["label"] for repetition in benchmark["repetitions"]}) == 1


def test_kernels_that_do_nothing_fail_verification():
    words = [
        "--benchmark_filter=fp32|int24|sin|memory/[a-z/]*$|size:4KiB|launch|intensity:1$|local:16$|local:8x8"
    ]
    report = measure(*words, ONE_SAMPLE, status=1, env=with_fault("idle_kernels") | SMALL_DEVICE)
    assert len(report.details) > 30
    assert [name for name, details in report.details.items() if details["status"] != "wrong_result"] == []


def test_a_slow_device_gets_less_work_and_compare_allows_for_it(tmp_path):
    out = tmp_path / "cut.json"
    clgauge(*QUICK, ONE_SAMPLE, "--benchmark_filter=int64", "--out", out, env=with_fault("many_units"))
    report = Report(out.read_text())
    row = report.rows["compute/int64"]
    assert row["verified"] == 1 and row["work_share"] < 0.2 and "work cut by" in row["label"]
    whole = tmp_path / "whole.json"
    report.only["time_ns"] /= report.only["counters"].pop("work_share")
    whole.write_text(json.dumps(report.json))
    assert compare(whole, out).only["change"] == pytest.approx(0, abs=1e-9)


def test_phases_are_skipped_where_the_stamps_are_wrong():
    report = measure("--benchmark_filter=_to_(submit|start|end)|tick", env=with_fault("slow_clock"))
    assert [row["skip_message"] for row in report.rows.values()] == [
        "the driver's event times cannot be trusted."
    ] * 4


@pytest.mark.skipif(SANITIZED, reason="Oclgrind and ASan both want to be loaded first")
@pytest.mark.parametrize(
    "fault, words",
    [
        ("", ["--full", f"--benchmark_filter=-{REPEATED_KERNELS}"]),
        (
            "gpu",
            ["--benchmark_filter=fp32|memory/(read|triad|dot|local|image)$|chase/size:24KiB|intensity:1$"],
        ),
        ("", ["--benchmark_filter=copy", "--cache=cold"]),
    ],
)
def test_our_kernels_are_clean_under_oclgrind(fault, words, tmp_path):
    log = tmp_path / "log"
    (library,) = Path("/usr/lib").glob("**/liboclgrind-rt-icd.so")
    (tmp_path / "oclgrind.icd").write_text(f"{library}\n")
    checks = {"DATA_RACES": "1", "CHECK_API": "1", "LOG": str(log), "GLOBAL_MEM_SIZE": str(1 << 19)}
    env = {f"OCLGRIND_{name}": value for name, value in checks.items()} | {"OCL_ICD_VENDORS": str(tmp_path)}
    report = measure(ONE_SAMPLE, "--device=oclgrind", "--processes=0", *words, env=env | with_fault(fault))
    assert_verified_or_explained(report)
    assert all(
        row["verified"] == 1 for name, row in report.rows.items() if re.match("memory|sweep|latency", name)
    )
    assert log.read_text() == ""


def test_progress_shows_only_on_a_terminal():
    words = [*QUICK, "--benchmark_filter=launch/(latency|throughput)"]
    assert clgauge(*words).stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run([CLGAUGE, *words], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert b"[2/2] launch/throughput" in os.read(ours, 4096)


@pytest.mark.parametrize("file", sorted(Path(ROOT, "results").glob("*.json")), ids=lambda file: file.name)
def test_reference_results_fit_the_format(file):
    assert_verified_or_explained(Report(file.read_text()))
