#!/usr/bin/env python3
"""Replays recorded spaces, and prints how near each strategy comes to the optimum, as a Markdown table.

A figure is the best time in the space over the best time found, as a mean over the seeds. The strategy
kernel_tuner is Kernel Tuner's genetic algorithm, which needs that package and its own cache files.
"""

import gzip
import json
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from gate_support import parser_with_program

BUDGETS = (100, 200)
# The share of the optimum at each budget, and the milliseconds for each evaluation.
Score = list[float]


def score_of(times: list[float], optimum: float, seconds: float) -> Score:
    return [optimum / min(times[:budget]) for budget in BUDGETS] + [1e3 * seconds / len(times)]


def replay(command: list[str], scratch: Path) -> tuple[list[float], float]:
    out = scratch / "replay.json"
    out.unlink(missing_ok=True)
    subprocess.run([*command, f"--out={out}"], check=True, stdout=subprocess.DEVNULL)
    tuning = json.loads(out.read_text())["tunings"][0]
    return [trial["time_ns"] or float("inf") for trial in tuning["trials"]], tuning["elapsed_s"]


def our_scores(command: list[str], flags: list[str], seeds: range, scratch: Path) -> Iterator[Score]:
    optimum = min(replay(command, scratch)[0])
    for seed in seeds:
        # No strategy knows its budget, so a shorter search is the start of a longer one.
        times, seconds = replay([*command, *flags, f"--seed={seed}", f"--budget={BUDGETS[-1]}"], scratch)
        yield score_of(times, optimum, seconds)


def kernel_tuner_scores(file: Path, seeds: range, scratch: Path) -> Iterator[Score]:
    import kernel_tuner
    import numpy
    from constraint import FunctionConstraint

    text = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    (scratch / "cache.json").write_bytes(text)
    cache = json.loads(text)
    names = cache["tune_params_keys"]
    recorded = {
        tuple(entry[name] for name in names): float("inf")
        if isinstance(entry["time"], str)
        else entry["time"]
        for entry in cache["cache"].values()
    }
    for seed in seeds:
        random.seed(seed)
        numpy.random.seed(seed)
        start = time.perf_counter()
        results, _ = kernel_tuner.tune_kernel(
            cache["kernel_name"],
            "",
            cache["problem_size"],
            [],
            {name: cache["tune_params"][name] for name in names},
            restrictions=FunctionConstraint(lambda *values: values in recorded),
            lang="OpenCL",
            cache=str(scratch / "cache.json"),
            simulation_mode=True,
            strategy="genetic_algorithm",
            strategy_options={"max_fevals": BUDGETS[-1]},
            quiet=True,
        )
        seconds = time.perf_counter() - start
        tried = dict.fromkeys(tuple(result[name] for name in names) for result in results)
        yield score_of([recorded[point] for point in tried], min(recorded.values()), seconds)


def means_of(scores: list[Score]) -> Score:
    return [mean(column) for column in zip(*scores, strict=True)]


def print_row(title: str, cells: list[str]) -> None:
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = parser_with_program(__doc__)
    parser.epilog = "Other flags go to clgauge tune: --jobs=8, --start-from=FILE."
    parser.add_argument(
        "recordings", type=Path, nargs="+", help="Kernel Tuner caches, T4 files or tune files"
    )
    parser.add_argument("--strategies", default="auto,genetic,annealing,random", help="the columns")
    parser.add_argument("--seeds", type=int, default=20, help="how many")
    parser.add_argument("--first-seed", type=int, default=0, help="the others follow it")
    options, flags = parser.parse_known_args()
    strategies = options.strategies.split(",")
    seeds = range(options.first_seed, options.first_seed + options.seeds)

    def scores(file: Path, strategy: str, scratch: Path) -> Iterator[Score]:
        if strategy == "kernel_tuner":
            return kernel_tuner_scores(file, seeds, scratch)
        command = [str(options.clgauge), "tune", f"--replay={file}"]
        return our_scores(command, [f"--strategy={strategy}", *flags], seeds, scratch)

    def shares(row: list[Score]) -> list[str]:
        return [" / ".join(f"{share:.3f}" for share in score[:-1]) for score in row]

    print_row(f"Space, at {' / '.join(map(str, BUDGETS))} evaluations", strategies)
    print("|---" * (len(strategies) + 1) + "|")
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for file in options.recordings:
            rows.append([means_of(list(scores(file, name, Path(scratch)))) for name in strategies])
            print_row(file.name.split(".")[0], shares(rows[-1]))
    overall = [means_of(list(column)) for column in zip(*rows, strict=True)]
    print_row("Mean", shares(overall))
    print_row("ms an evaluation", [f"{score[-1]:.2f}" for score in overall])


if __name__ == "__main__":
    main()
