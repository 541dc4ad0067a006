"""compare on two traces, and ab --trace on two ordinary programs."""

import json
from pathlib import Path
from typing import Any

import pytest
from harness import clgauge, strict_json
from tracing import UNAWARE, Trace


def program(folder: Path, name: str, line: str) -> Path:
    path = folder / name
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return path


def stages(folder: Path, name: str, steps: int) -> Path:
    return program(folder, name, f"exec '{UNAWARE}' stages {steps} \"$@\"")


def rows_of(command: str, *words: object, status: int = 0) -> dict[str, Any]:
    document = strict_json(clgauge(command, "--format", "json", *words, status=status).stdout, "compare")
    return {row["name"]: row for row in document["rows"]}


@pytest.fixture(scope="module")
def saved(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("traces")
    Trace(folder, UNAWARE, "stages", 4000, 12)
    return folder / "trace.json"


def edited(saved: Path, out: Path, **factors: float) -> Path:
    """With steady launches, and the time of some kernels multiplied."""
    document = json.loads(saved.read_text())
    for row in document["clgauge"]["kernels"]:
        row.update(spread=0.005, steady_ns=row["steady_ns"] * factors.get(row["name"], 1))
    out.write_text(json.dumps(document))
    return out


def test_ab_names_the_kernel_that_does_more_work(tmp_path: Path) -> None:
    sides = stages(tmp_path, "old", 4000), stages(tmp_path, "new", 40000)
    rows = rows_of("ab", "--trace", *sides, "--budget", "1s", "--threshold", "100%", "--", 3, status=1)
    assert [name for name in rows if name.startswith("kernel/")][0] == "kernel/second"
    assert rows["kernel/second"]["verdict"] == "slower"
    assert {"kernel/first", "kernel/third", "total/kernels", "transfer/read"} < set(rows)
    counts = {name: round(row["new"]["value"]) for name, row in rows.items() if "tally" in row["new"]}
    assert counts == {"count/launches": 9, "count/bytes": 3 * 1024, "count/builds": 2}
    assert rows["count/launches"]["differs"] == "the standard output"


def test_ab_fails_on_more_launches_and_shows_counts_as_counts(tmp_path: Path) -> None:
    old, new = (program(tmp_path, f"{n}", f"exec '{UNAWARE}' stages 1 {n}") for n in (4, 5))
    table = clgauge("ab", "--trace", old, new, "--benchmark_filter", "^count", status=1).stdout
    lines = {line.split()[0]: line.split()[1:6] for line in table.splitlines() if line.startswith("count/")}
    assert lines["count/launches"][:4] == ["slower", "12", "15", "+25.0%"]
    assert lines["count/bytes"] == ["slower", "4", "KiB", "5", "KiB"]
    assert lines["count/builds"][0] == "same"


def test_ab_with_a_side_that_fails(tmp_path: Path) -> None:
    good, broken = stages(tmp_path, "good", 1), program(tmp_path, "broken", "echo no input >&2; exit 3")
    rows = rows_of("ab", "--trace", good, broken, status=1)
    assert {row["verdict"] for row in rows.values()} == {"failed"}
    assert "exit status 3, after: no input" in rows["kernel/first"]["note"]
    assert "--base-dir" in clgauge("ab", "--trace", broken, good, status=2).stderr
    assert "no kernel or transfer was seen" in clgauge("ab", "--trace", "true", good, status=2).stderr
    assert "--counter" in clgauge("ab", "--trace", good, good, "--counter", "cpu_time", status=2).stderr


def test_compare_names_the_slower_kernel(saved: Path, tmp_path: Path) -> None:
    base, new = edited(saved, tmp_path / "base.json"), edited(saved, tmp_path / "new.json", second=1.1)
    rows = rows_of("compare", base, new, status=1)
    assert [name for name, row in rows.items() if row["verdict"] == "slower"] == ["kernel/second"]
    assert rows["kernel/second"]["change"] == pytest.approx(0.1)
    assert rows["kernel/first"]["verdict"] == rows["count/launches"]["verdict"] == "same"


def test_one_slow_launch_among_many_shows_in_the_total(tmp_path: Path) -> None:
    source = """kernel void k(global uint* v, uint is_first) {
      for (int i = 0; i < 100 + is_first * EXTRA; ++i) v[get_global_id(0)] += (v[get_global_id(0)] >> 7) + i;
    }"""
    for extra in (0, 2_000_000):
        trace = Trace(tmp_path, UNAWARE, "first_differs", source, f"-DEXTRA={extra}")
        (tmp_path / "trace.json").rename(tmp_path / f"{extra}.json")
    kernel, durations = (
        trace.rows("kernels")["k"],
        sorted(span["dur"] for span in trace.spans if span["name"] == "k"),
    )
    assert kernel["steady_ns"] == pytest.approx(5000 * durations[1], rel=0.01)
    rows = rows_of("compare", tmp_path / "0.json", tmp_path / "2000000.json", status=1)
    assert rows["total/kernels"]["verdict"] == rows["total/kernel/k"]["verdict"] == "slower"


def test_compare_takes_counts_as_exact(saved: Path, tmp_path: Path) -> None:
    Trace(tmp_path, UNAWARE, "stages", 4000, 13)
    out = tmp_path / "comparison.json"
    words = ["compare", saved, tmp_path / "trace.json", "--benchmark_filter", "count", "--out", out]
    verdicts = {name: row["verdict"] for name, row in rows_of(*words, status=1).items()}
    assert verdicts == {"count/launches": "slower", "count/bytes": "slower", "count/builds": "same"}
    clgauge("report", out, "--out", tmp_path / "page.html")
    assert "12 KiB → 13 KiB" in (tmp_path / "page.html").read_text()


def test_compare_fails_on_the_trace_of_a_program_that_failed(saved: Path, tmp_path: Path) -> None:
    Trace(tmp_path, program(tmp_path, "late", f"'{UNAWARE}' stages; exit 4"), status=4)
    rows = rows_of("compare", saved, tmp_path / "trace.json", status=1)
    assert rows["kernel/first"]["verdict"] == "failed" and "exit status 4" in rows["kernel/first"]["note"]
