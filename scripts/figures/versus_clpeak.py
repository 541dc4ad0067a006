#!/usr/bin/env python3
"""Runs the built-in suite and the installed clpeak on one device, in turns, and prints the ratios."""

import re
import statistics
import subprocess
import time
from collections import defaultdict
from typing import Any

from gate_support import json_from, parser_with_program

# clpeak's line, by the start of its heading or its name, and the row that does the same.
SECTIONS = {
    "Global memory bandwidth": "memory/read",
    "Single-precision compute": "compute/fp32",
    "Half-precision compute": "compute/fp16",
    "Double-precision compute": "compute/fp64",
    "Integer compute (": "compute/int32",
    "Integer compute Fast 24bit": "compute/int24",
}
TRANSFERS = {
    "enqueueWriteBuffer": "transfer/to_device/pageable/size:64MiB",
    "enqueueReadBuffer": "transfer/from_device/pageable/size:64MiB",
    "memcpy to mapped ptr": "transfer/to_device/mapped/size:64MiB",
    "memcpy from mapped ptr": "transfer/from_device/mapped/size:64MiB",
}
LATENCY = "launch: queued to start, us"


def our_figures(report: dict[str, Any]) -> dict[str, float]:
    """Medians, in units of 10^9 a second."""
    rows = {
        row["run_name"].removesuffix("/manual_time"): row
        for row in report["benchmarks"]
        if row.get("aggregate_name") == "median"
    }
    figures = {
        name: row[counter] / 1e9
        for name, row in rows.items()
        for counter in ("flops_per_second", "ops_per_second", "bytes_per_second")
        if counter in row
    }
    phases = [rows.get(f"launch/{phase}") for phase in ("queued_to_submit", "submit_to_start")]
    if any(phases):
        figures[LATENCY] = sum(row["real_time"] for row in phases if row) / 1e3
    return figures


def peer_figures(output: str) -> dict[str, float]:
    """The best of each line's vector widths, or of its blocking and non-blocking calls."""
    figures: dict[str, float] = defaultdict(float)
    section = None
    for line in map(str.strip, output.splitlines()):
        measured = re.fullmatch(r"(.*?)\s*: ([\d.]+)( us)?", line)
        if not measured:
            section = next((row for title, row in SECTIONS.items() if line.startswith(title)), None)
            continue
        name = measured[1]
        row = next((row for title, row in TRANSFERS.items() if name.startswith(title)), section)
        if name == "Kernel launch latency":
            row = LATENCY
        if row:
            figures[row] = max(figures[row], float(measured[2]))
    return figures


def main() -> None:
    parser = parser_with_program(__doc__)
    parser.add_argument("--device", default="", help="as for clgauge")
    parser.add_argument("--clpeak", default="clpeak", help="its program")
    parser.add_argument("--rounds", type=int, default=1, help="of both; the medians are compared")
    options = parser.parse_args()

    ours: list[dict[str, float]] = []
    theirs: list[dict[str, float]] = []
    for _ in range(options.rounds):
        start = time.monotonic()
        report = json_from(options.clgauge, "run", "--device", options.device, "--benchmark_format=json")
        middle = time.monotonic()
        device = report["clgauge"]["device"]
        place = ["-p", str(device["platform_index"]), "-d", str(device["index_in_platform"])]
        output = subprocess.run([options.clpeak, *place], capture_output=True, text=True, check=True).stdout
        if f"Device: {device['name']}" not in output:
            raise SystemExit(f"clpeak did not measure {device['name']}. Give both the same OpenCL loader.")
        ours.append(our_figures(report) | {"whole run, s": middle - start})
        theirs.append(peer_figures(output) | {"whole run, s": time.monotonic() - middle})
        # clpeak times only the host's copy to a mapped pointer, and leaves out the map that crosses the bus.
        if not device["shares_host_memory"]:
            theirs[-1] = {row: value for row, value in theirs[-1].items() if "/mapped/" not in row}

    print(f"{device['name']}; rates in 10^9 a second; a ratio over 1 is in clgauge's favour")
    print(f"{'':42}{'clgauge':>10}{'clpeak':>10}{'ratio':>8}")
    for row in theirs[0]:
        if row not in ours[0]:
            print(f"{row:42}{'none':>10}")
            continue
        our, their = (statistics.median(figures[row] for figures in side) for side in (ours, theirs))
        ratio = their / our if row in (LATENCY, "whole run, s") else our / their
        print(f"{row:42}{our:10.2f}{their:10.2f}{ratio:8.2f}")


if __name__ == "__main__":
    main()
