#!/usr/bin/env python3
"""Tunes programs that use other people's libraries, each with one command, and times them with --apply.

It needs Debian's libclblast-dev, libclfft-dev, libopencv-imgproc-dev, ffmpeg and python3-pyopencl.
"""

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

from gate_support import parser_with_program
from trace_figures import Words, run

SOURCES = Path(__file__).with_name("programs")
LIBRARIES = {
    "blas": ["-lclblast"],
    "fft": ["-lclFFT"],
    "vision": ["-isystem/usr/include/opencv4", "-lopencv_imgproc", "-lopencv_core"],
}
FILTERS = "unsharp_opencl,avgblur_opencl=3,sobel_opencl,transpose_opencl"


def cases(options: argparse.Namespace) -> dict[str, Words]:
    on_cpu = options.device == "Portable"
    steps = 10 if on_cpu else 100
    ffmpeg = (
        f"ffmpeg -v error -init_hw_device opencl=d:{options.ffmpeg_device} -filter_hw_device d -f lavfi "
        f"-i testsrc2=s=640x360:r=10:d=3 -vf format=yuv420p,hwupload,{FILTERS},hwdownload,format=yuv420p "
        "-f md5 -"
    )
    return {
        "sgemm-4096": ["blas", "gemm", 4096, steps // 5],
        "sgemm-1024": ["blas", "gemm", 1024, steps],
        "sgemv-2048": ["blas", "gemv", 2048, 10 * steps],
        "opencv": ["vision", 1280 if on_cpu else 3840, steps],
        "ffmpeg": [*ffmpeg.split()],
        "clfft": ["fft", 512 if on_cpu else 4096, 2 * steps],
        "pyopencl": [options.python, SOURCES / "arrays.py", 1024 if on_cpu else 4096, 5 * steps],
    }


def built(name: str, folder: Path) -> Path:
    program = folder / name
    if not program.exists():
        run("c++", "-std=c++20", "-O2", SOURCES / f"{name}.cpp", "-o", program, *LIBRARIES[name], "-lOpenCL")
    return program


def timed(*words: object) -> tuple[float, subprocess.CompletedProcess[str]]:
    """In microseconds: a step if the program prints its time, and otherwise the whole run."""
    start = time.monotonic()
    result = run(*words)
    steps = re.findall(r"time: ([\d.]+) us a step", result.stderr)
    return float(steps[0]) if steps else 1e6 * (time.monotonic() - start), result


def measure(name: str, alone: Words, options: argparse.Namespace, folder: Path) -> str:
    tuned = folder / f"{name}.json"
    budget = ["--budget", options.budget] if options.budget else []
    tuning_us, result = timed(options.clgauge, "tune", "--out", tuned, *budget, "--", *alone)
    print(f"== {name}\n{result.stdout}", flush=True)
    hot = len(re.findall(r"^\w+ +\S+ +[\d.]+%", result.stdout, re.MULTILINE))
    tunings = json.loads(tuned.read_text())["tunings"]
    replayed = sum(one["baseline"]["status"] == "ok" for one in tunings)
    kept = sum(one["in_program"]["objection"] is None for one in tunings)

    commands = [alone, [options.clgauge, "trace", "--apply", tuned, "--", *alone]]
    times: list[list[float]] = [[], []]
    outputs = set()
    for _ in range(options.rounds):
        for side in random.sample([0, 1], 2):
            microseconds, result = timed(*commands[side])
            times[side].append(microseconds)
            outputs.add(result.stdout)
    if len(outputs) != 1:
        sys.exit(f"The outputs of {name} differ: {outputs}")
    ratios = [own / applied for own, applied in zip(*times, strict=True)]
    cells = [name, f"{replayed} of {hot}", str(kept), f"{tuning_us / 1e6:.0f} s"]
    cells += [f"{median(side) / 1e3:.4g} ms" for side in times]
    row = f"| {' | '.join(cells)} | {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}) |"
    print(f"Always: {outputs.pop()}{row}\n", flush=True)
    return row


def main() -> None:
    parser = parser_with_program(__doc__)
    parser.add_argument("--device", default="Portable", help="part of its name, or of its platform's")
    parser.add_argument("--ffmpeg-device", default="0.0", help="its platform's number and its own")
    parser.add_argument("--python", default="/usr/bin/python3", help="one that has PyOpenCL")
    parser.add_argument("--programs", type=Path, help="a folder for the built programs, which are reused")
    parser.add_argument("--keep", type=Path, help="a folder for the tune files")
    parser.add_argument("--budget", help="for each program (default: that of clgauge)")
    parser.add_argument("--rounds", type=int, default=7, help="of each timing")
    parser.add_argument("--only", nargs="+", metavar="CASE", help="such as sgemm-1024 or opencv")
    options = parser.parse_args()
    os.environ["UNAWARE_DEVICE"] = options.device
    os.environ["OPENCV_OPENCL_DEVICE"] = ":CPU:" if options.device == "Portable" else ":GPU:"
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        chosen = cases(options)
        # On a CPU, one launch of the largest takes about as long as a launch may.
        for name in options.only or list(chosen)[options.device == "Portable" :]:
            program, *arguments = chosen[name]
            if isinstance(program, str) and program in LIBRARIES:
                program = built(program, options.programs or Path(scratch))
            rows.append(measure(name, [program, *arguments], options, options.keep or Path(scratch)))
    print("| Program | Replayed | Kept | Tuning | Untraced | With --apply | Speed-up |", *rows, sep="\n")


if __name__ == "__main__":
    main()
