#!/usr/bin/env python3
"""Tunes spaces of 10^12 combinations, and prints how soon each search is under way, and its memory."""

import json
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from gate_support import parser_with_program

NAMES = "ABCDEFGHIJKL"
CONSTRAINTS = {
    "none": [],
    "six pairs": [f"{a} % {b} == 0" for a, b in zip(NAMES[:6], NAMES[6:], strict=True)],
    "a chain through all": [f"{a} * {b} <= 40" for a, b in zip(NAMES, NAMES[1:], strict=False)],
    "one on all, first valid point deep": [" + ".join(NAMES) + " > 92"],
}


def measure(clgauge: Path, constraints: list[str], folder: Path) -> str:
    (folder / "k.cl").write_text("kernel void k(global float* out) { out[get_global_id(0)] = 1; }")
    spec = {
        "source": "k.cl",
        "kernel": "k",
        "parameters": dict.fromkeys(NAMES, "range(1, 11)"),
        "constraints": constraints,
        "global": [4096],
        "args": [{"name": "out", "type": "float", "count": 4096, "access": "out"}],
    }
    (folder / "k.json").write_text(json.dumps(spec))
    out, journal = folder / "tuned.json", folder / "tuned.json.journal"
    start = time.perf_counter()
    process = subprocess.Popen(
        [clgauge, "tune", folder / "k.json", "--budget=20", "--out", out],
        stdout=subprocess.PIPE,
        env=os.environ | {"POCL_CACHE_DIR": str(folder)},
    )
    assert process.stdout is not None
    process.stdout.readline()  # The device is named after one build and the count, as the first trial begins.
    first_trial = time.perf_counter() - start
    while process.poll() is None and not (journal.exists() and '"trial"' in journal.read_text()):
        time.sleep(0.005)
    first_result = time.perf_counter() - start
    own_peak = 0
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2]
        own_peak = int(status.split()[0]) if status else own_peak
        time.sleep(0.05)
    tuning = json.loads(out.read_text())["tunings"][0]
    return (
        f"{tuning['space_size']:.1e} | {first_trial:.2f} s | {first_result:.2f} s | {own_peak / 1024:.0f} MiB"
    )


def main() -> None:
    options = parser_with_program(__doc__).parse_args()
    print("| Constraints | Candidates | First trial begins | First result | The tuner's peak |")
    print("|---" * 5 + "|")
    for title, constraints in CONSTRAINTS.items():
        with tempfile.TemporaryDirectory() as folder:
            print(f"| {title} | {measure(options.clgauge, constraints, Path(folder))} |", flush=True)
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"\nThe largest worker, with its driver: {largest / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
