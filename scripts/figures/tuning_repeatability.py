"""Tunes the example GEMM several times, measures every finalist again, and prints how far each winner is from
the best of them. Build with scripts/run first."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SPEC = ROOT / "examples" / "gemm" / "gemm.json"

Assignments = tuple[str, ...]


def clgauge(subcommand: str, flags: list[str]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out.json"
        command = [str(ROOT / "build" / "clgauge"), subcommand, str(SPEC), "--out", str(out), *flags]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return json.loads(out.read_text())


def assignments_of(trial: dict[str, Any]) -> Assignments:
    return tuple(f"{name}={value}" for name, value in trial["parameters"].items())


def measure_again(assignments: Assignments, flags: list[str]) -> float:
    settings = [word for assignment in assignments for word in ("--set", assignment)]
    report = clgauge("run", [*flags, *settings, "--processes=3"])
    return statistics.median(
        float(one["time_ns"]) for one in report["clgauge"]["benchmarks"][0]["repetitions"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags go to clgauge: --device, --set."
    )
    parser.add_argument("--tunings", type=int, default=10)
    options, flags = parser.parse_known_args()

    tunings = [
        clgauge("tune", [*flags, "--strategy=random", f"--seed={seed}"])["tunings"][0]
        for seed in range(options.tunings)
    ]
    finalists = {assignments_of(leader) for tuning in tunings for leader in tuning["leaders"]}
    times = {finalist: measure_again(finalist, flags) for finalist in finalists}
    best = min(times.values())
    print(f"{tunings[0]['device']['name']}: {len(finalists)} finalists, the best {best / 1e3:.1f} us")
    for tuning in tunings:
        winner = assignments_of(tuning["best"])
        print(f"{' '.join(winner)}  {times[winner] / best - 1:+.2%}  tuned in {tuning['elapsed_s']:.1f} s")


if __name__ == "__main__":
    main()
