#!/usr/bin/env python3
"""How often `ab` fails a kernel against itself, and against one with 10% more work."""

from gate_support import KERNELS, busy_neighbours, parser_with_program, report_ab_runs


def main() -> None:
    parser = parser_with_program(__doc__)
    parser.add_argument("--runs", type=int, default=40, help="of each comparison")
    parser.add_argument("--neighbours", type=int, default=0, help="busy processes that come and go")
    parser.add_argument("--device", default="pocl", help="as for clgauge")
    options = parser.parse_args()
    with busy_neighbours(options.neighbours):
        for new in ("spin", "spin-slower"):
            specs = KERNELS / "spin.json", KERNELS / f"{new}.json"
            report_ab_runs(
                f"spin against {new}", options.runs, options.clgauge, "ab", *specs, "--device", options.device
            )


if __name__ == "__main__":
    main()
