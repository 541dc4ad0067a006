#!/usr/bin/env python3
"""How often `compare`, and Google Benchmark's compare.py, flag two plain runs of the built-in suite."""

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from gate_support import busy_neighbours, json_from, parser_with_program


def flagged_by_peer(peer: list[str], base: Path, new: Path) -> tuple[int, int]:
    """It has no gate. Counts the rows that its U test flags, and those of them that are over 5% slower."""
    with tempfile.NamedTemporaryFile(suffix=".json") as dump:
        subprocess.run(
            [*peer, "--dump_to_json", dump.name, "benchmarks", base, new], check=True, capture_output=True
        )
        rows = json.loads(Path(dump.name).read_text())
    changes = {row["name"]: row["measurements"][0]["time"] for row in rows}
    flagged = [row["name"] for row in rows if (row["utest"] or {}).get("time_pvalue", 1) < 0.05]
    return len(flagged), sum(changes.get(f"{name}_mean", 0) > 0.05 for name in flagged)


def main() -> None:
    parser = parser_with_program(__doc__)
    parser.add_argument("folder", type=Path, help="for the runs; those already there are used again")
    parser.add_argument("--pairs", type=int, default=20, help="of runs")
    parser.add_argument("--chain", action="store_true", help="compare each run with the next: half the runs")
    parser.add_argument("--neighbours", type=int, default=0, help="busy processes that come and go")
    parser.add_argument(
        "--peer", default="/usr/bin/python3 /usr/share/benchmark/compare.py", help="its command"
    )
    parser.add_argument("--run-flags", default="--device=pocl", help="for clgauge run")
    options = parser.parse_args()
    stride = 1 if options.chain else 2
    files = [options.folder / f"run-{i:03}.json" for i in range(stride * (options.pairs - 1) + 2)]
    options.folder.mkdir(parents=True, exist_ok=True)
    with busy_neighbours(options.neighbours):
        for file in files:
            if not file.exists() or json.loads(file.read_text())["clgauge"]["interrupted"]:
                json_from(
                    options.clgauge,
                    "run",
                    *options.run_flags.split(),
                    "--benchmark_format=json",
                    "--out",
                    file,
                )

    verdicts: Counter[str] = Counter()
    failed = peer_flagged = peer_slower = 0
    for base, new in zip(files[::stride], files[1::stride], strict=False):
        ours = json_from(options.clgauge, "compare", base, new, "--format=json")
        verdicts.update(row["verdict"] for row in ours["rows"])
        alarms = [row["name"] for row in ours["rows"] if row["verdict"] in ("slower", "failed")]
        flagged, slower = flagged_by_peer(options.peer.split(), base, new)
        print(f"{base.name} {new.name}: clgauge fails {alarms}; compare.py flags {flagged} ({slower} slower)")
        failed += not ours["passed"]
        peer_flagged += flagged > 0
        peer_slower += slower > 0
    print(f"clgauge: {failed} of {options.pairs} pairs fail the gate; rows: {dict(verdicts)}")
    measured = verdicts.total() - verdicts["skipped"]
    print(f"inconclusive: {verdicts['inconclusive'] / measured:.0%} of the rows measured")
    print(
        f"compare.py: a row with p < 0.05 in {peer_flagged} pairs; one also over 5% slower in {peer_slower}"
    )


if __name__ == "__main__":
    main()
