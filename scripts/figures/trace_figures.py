#!/usr/bin/env python3
"""Measures what `clgauge trace` costs in time and memory, what it gains, and what its gate catches."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from gate_support import ROOT, parser_with_program

Words = list[object]


def run(*words: object) -> subprocess.CompletedProcess[str]:
    result = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{words[0]} ended with status {result.returncode}:\n{result.stderr}")
    return result


def printed_time(result: subprocess.CompletedProcess[str]) -> float:
    """In microseconds, as the program itself measured it."""
    return float(re.findall(r": ([\d.]+) us a ", result.stderr)[0])


def in_turns(commands: dict[str, Words], rounds: int) -> dict[str, float]:
    """Prints and returns each one's median time, from rounds in random order."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    outputs = set()
    for _ in range(rounds):
        for name in random.sample(list(commands), len(commands)):
            result = run(*commands[name])
            times[name].append(printed_time(result))
            outputs.add(result.stdout)
    if len(outputs) != 1:
        sys.exit(f"The outputs differ: {outputs}")
    for name, values in times.items():
        print(f"  {name:14} {median(values):10.2f} us ({min(values):.2f} to {max(values):.2f})", flush=True)
    return {name: median(values) for name, values in times.items()}


def overhead(options: argparse.Namespace) -> None:
    probe = run(options.program, "spin", 100, 100_000, 100)
    print(probe.stderr.split(":")[0])
    steps = round(100_000 * 200 / printed_time(probe))
    for title, launches, work, batch in [
        ("200 us kernels, queued 100 deep", 1500, steps, 100),
        ("200 us kernels, each waited for", 1500, steps, 1),
        ("Empty kernels, queued 100 deep", 10_000, 0, 100),
    ]:
        print(title)
        alone = [options.program, "spin", launches, work, batch]
        traced = [options.clgauge, "trace", "--", *alone]
        timing_all = [options.clgauge, "trace", "--timing=all", "--", *alone]
        others = {"traced": traced, "--timing all": timing_all, "own events": [*alone, "events"]}
        times = in_turns({"alone": alone} | others, options.rounds)
        for name in others:
            added = times[name] - times["alone"]
            print(f"  {name} adds {added:.2f} us a launch, {added / times['alone']:.2%}")


def peak_mib(*words: object) -> float:
    """Of the largest process."""
    process = subprocess.Popen(
        [str(word) for word in words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def memory(options: argparse.Namespace) -> None:
    print("Peak memory in MiB")
    for launches in (100_000, 1_000_000):
        alone = [options.program, "spin", launches, 0, 1000]
        # The shell outlives the program, and reads its parent's peak.
        script = '"$@"; grep VmHWM /proc/$PPID/status'
        result = run(options.clgauge, "trace", "--", "sh", "-c", script, "sh", *alone)
        command = int(result.stdout.split()[-2]) / 1024
        counted = re.findall(r"^spin +(\d+)", result.stderr, re.MULTILINE)[0]
        traced = peak_mib(options.clgauge, "trace", "--", *alone)
        print(f"  {counted} launches: alone {peak_mib(*alone):.0f}, traced {traced:.0f}", end="")
        print(f", clgauge itself {command:.0f}")


def gain(options: argparse.Namespace) -> None:
    alone = [options.program, "image", options.side, 20]
    with tempfile.TemporaryDirectory() as name:
        specs, tuned = Path(name) / "kernels", Path(name) / "tuned.json"
        run(options.clgauge, "trace", "--capture", specs, "--", *alone)
        run(options.clgauge, "tune", *specs.glob("*.json"), "--out", tuned, "--device", options.device)
        applied = [options.clgauge, "trace", "--apply", tuned, "--", *alone]
        print(run(*applied).stderr)
        times = in_turns({"alone": alone, "applied": applied}, options.rounds)
    print(f"  {times['alone'] / times['applied']:.1f} times as fast, with identical output")


def gate(options: argparse.Namespace) -> None:
    print("ab --trace, on three kernels: the rows that are slower, or undecided")
    with tempfile.TemporaryDirectory() as name:
        sides = {steps: Path(name) / str(steps) for steps in (4000, 4400)}
        for steps, script in sides.items():
            script.write_text(f"#!/bin/sh\nexec '{options.program}' stages {steps} 20\n")
            script.chmod(0o755)
        for title, steps in [("second has 10% more work", 4400), ("no change", 4000)] * options.rounds:
            start = time.monotonic()
            words = [options.clgauge, "ab", "--trace", sides[4000], sides[steps], "--format", "json"]
            rows = json.loads(subprocess.run(words, capture_output=True, text=True).stdout)["rows"]
            found = [
                f"{row['name']} {row['verdict']} {row['change']:+.1%}"
                for row in rows
                if row["verdict"] != "same"
            ]
            print(f"  {title}, {time.monotonic() - start:.0f} s: {', '.join(found) or 'none'}", flush=True)


def main() -> None:
    parts = {"overhead": overhead, "memory": memory, "gain": gain, "gate": gate}
    parser = parser_with_program(__doc__)
    parser.add_argument(
        "--program", default=ROOT / "build" / "tests" / "unaware", help="built with the tests"
    )
    parser.add_argument("--device", default="Portable", help="part of its name, or of its platform's")
    parser.add_argument("--rounds", type=int, default=7, help="of each timing")
    parser.add_argument("--side", type=int, default=2048, help="of the image")
    parser.add_argument("--only", choices=parts, help="one part")
    options = parser.parse_args()
    os.environ["UNAWARE_DEVICE"] = options.device
    for name, part in parts.items():
        if options.only in (None, name):
            part(options)


if __name__ == "__main__":
    main()
