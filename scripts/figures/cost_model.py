#!/usr/bin/env python3
"""Holds the estimates of `ab --simulate` against the times that a GPU gave for the same pairs of kernels.
With --measure, it first times the pairs on that GPU, and saves the times beside them."""

import time
from dataclasses import dataclass
from pathlib import Path

from gate_support import KERNELS, json_from, parser_with_program

SETS = {"typical": KERNELS / "regressions", "fitting": KERNELS / "model" / "fitting"}
SETS["held-out"] = KERNELS / "model" / "held-out"


@dataclass
class Outcome:
    name: str
    measured: float
    estimated: float
    verdict: str
    seconds: float


def pairs_in(folder: Path) -> list[Path]:
    return sorted(path.parent for path in folder.glob("*/before.json"))


def times_file(name: str) -> Path:
    return KERNELS / "model" / f"{name}.times"


def measure(clgauge: Path, device: str, name: str) -> None:
    lines = [f"# Microseconds before and after, from clgauge ab --device {device} --budget 1s\n"]
    for pair in pairs_in(SETS[name]):
        words = [pair / "before.json", pair / "after.json", f"--device={device}", "--budget=1s"]
        (row,) = json_from(clgauge, "ab", *words, "--format=json")["rows"]
        if row["change"] is None:
            print(f"{pair.name}: {row['verdict']}: {row['note']}")
            continue
        lines.append(f"{pair.name} {row['base']['value'] / 1e3:.2f} {row['new']['value'] / 1e3:.2f}\n")
        times_file(name).write_text("".join(lines))


def estimate(clgauge: Path, name: str) -> list[Outcome]:
    outcomes = []
    for line in times_file(name).read_text().splitlines()[1:]:
        pair, before, after = line.split()
        start = time.monotonic()
        specs = SETS[name] / pair / "before.json", SETS[name] / pair / "after.json"
        (row,) = json_from(clgauge, "ab", "--simulate", *specs, "--format=json")["rows"]
        if row["change"] is None:
            raise SystemExit(f"{pair}: {row['verdict']}: {row['note']}")
        one = Outcome(
            pair, float(after) / float(before), 1 + row["change"], row["verdict"], time.monotonic() - start
        )
        print(
            f"{pair:48}{float(before):9.1f} us x {one.measured:5.2f}, estimated "
            f"{row['base']['value'] / 1e3:8.1f} us x {one.estimated:5.2f} "
            f"{one.verdict:13}{one.seconds:5.1f} s",
            flush=True,
        )
        outcomes.append(one)
    return outcomes


def sum_up(name: str, outcomes: list[Outcome]) -> None:
    slowdowns = [one for one in outcomes if one.measured > 1.25]
    # The GPU's times say what is harmless, whatever the pair was meant to be.
    harmless = [one for one in outcomes if 1 / 1.05 <= one.measured <= 1.05]
    near = sum(0.5 <= one.estimated / one.measured <= 2 for one in outcomes)
    print(
        f"{name}: {sum(one.verdict == 'slower' for one in slowdowns)} of {len(slowdowns)} slowdowns over 25% "
        f"caught; {sum(one.verdict == 'slower' for one in harmless)} of {len(harmless)} harmless changes "
        f"flagged; {near} of {len(outcomes)} ratios within a factor of 2; "
        f"at most {max(one.seconds for one in outcomes):.1f} s a pair\n"
    )


def main() -> None:
    parser = parser_with_program(__doc__)
    parser.add_argument("--sets", nargs="+", choices=list(SETS), default=list(SETS), help="of pairs")
    parser.add_argument("--measure", metavar="DEVICE", help="time the pairs there, and estimate nothing")
    options = parser.parse_args()
    for name in options.sets:
        if options.measure:
            measure(options.clgauge, options.measure, name)
        else:
            sum_up(name, estimate(options.clgauge, name))


if __name__ == "__main__":
    main()
