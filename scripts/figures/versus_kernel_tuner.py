"""Tunes the example GEMM with clgauge and with Kernel Tuner, and prints the configurations per second.

Both get the same kernel, sizes and configurations, empty compiler caches, and verification. clgauge's time is
its whole process, final race included; Kernel Tuner's is its tune_kernel() call alone.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
GEMM = ROOT / "examples" / "gemm"


def empty_the_caches(folder: Path) -> None:
    folder.mkdir()
    for variable in ("POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"):
        os.environ[variable] = str(folder)


def tune_with_clgauge(flags: list[str], out: Path) -> tuple[dict[str, Any], float]:
    command = [str(ROOT / "build" / "clgauge"), "tune", str(GEMM / "gemm.json"), "--out", str(out), *flags]
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    return json.loads(out.read_text())["tunings"][0], seconds


def tune_with_kernel_tuner(tuning: dict[str, Any]) -> tuple[list[dict[str, Any]], float]:
    # Imported late, since drivers read their caches' places when they load.
    import kernel_tuner
    import numpy as np
    import pyopencl

    platform, device = next(
        (p, d)
        for p, candidate in enumerate(pyopencl.get_platforms())
        for d, found in enumerate(candidate.get_devices())
        if found.name.strip() == tuning["device"]["name"]
    )
    n, m, k = (tuning["sizes"][name] for name in "nmk")
    generator = np.random.default_rng(0)
    a, b = generator.random((m, k), dtype=np.float32), generator.random((k, n), dtype=np.float32)
    answer = a @ b
    names = list(tuning["trials"][0]["parameters"])
    space = {tuple(trial["parameters"].values()) for trial in tuning["trials"]}
    values = {name: sorted({point[i] for point in space}) for i, name in enumerate(names)}
    constraints = json.loads((GEMM / "gemm.json").read_text())["constraints"]
    sizes = {"n": n, "m": m, "k": k}
    restrictions = [" ".join(str(sizes.get(word, word)) for word in text.split()) for text in constraints]

    start = time.perf_counter()
    results, environment = kernel_tuner.tune_kernel(
        "gemm",
        (GEMM / "gemm.cl").read_text(),
        (n, m),
        [np.zeros_like(answer), a, b, np.uint32(n), np.uint32(k)],
        values,
        block_size_names=["ITEMS_X", "ITEMS_Y"],
        grid_div_x=["ITEMS_X", "WORK_X"],
        grid_div_y=["ITEMS_Y", "WORK_Y"],
        restrictions=restrictions,
        answer=[answer, None, None, None, None],
        atol=1e-4 * float(np.median(answer)),
        lang="OpenCL",
        platform=platform,
        device=device,
        quiet=True,
    )
    seconds = time.perf_counter() - start
    if environment["device_name"].strip() != tuning["device"]["name"]:
        raise SystemExit(f"Kernel Tuner ran on {environment['device_name']}")
    if {tuple(result[name] for name in names) for result in results} != space:
        raise SystemExit("Kernel Tuner searched another space")
    return results, seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags go to clgauge tune: --device, --set."
    )
    _, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        empty_the_caches(scratch / "ours")
        tuning, our_seconds = tune_with_clgauge(flags, scratch / "tuned.json")
        empty_the_caches(scratch / "theirs")
        results, their_seconds = tune_with_kernel_tuner(tuning)

    count = len(tuning["trials"])
    their_times = [result["time"] * 1e3 for result in results if isinstance(result.get("time"), float)]
    our_correct = sum(trial["status"] == "ok" for trial in tuning["trials"])
    print(f"{tuning['device']['name']}, {os.cpu_count()} cores, {tuning['sizes']}, {count} configurations")
    for tool, seconds, correct, best in (
        ("clgauge", our_seconds, our_correct, tuning["best"]["time_ns"] / 1e3),
        (f"Kernel Tuner {version('kernel_tuner')}", their_seconds, len(their_times), min(their_times)),
    ):
        print(
            f"{tool:20}{seconds:7.1f} s{count / seconds:8.2f} a second{correct:6} correct, best {best:.1f} us"
        )
    print(f"ratio {their_seconds / our_seconds:.2f}")


if __name__ == "__main__":
    main()
