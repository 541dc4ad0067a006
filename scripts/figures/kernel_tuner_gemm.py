"""A Kernel Tuner script for the example GEMM. Its first argument is the module that it imports, which is
`kernel_tuner` or `clgauge.kernel_tuner`. versus-kernel-tuner runs it with each."""

import argparse
import importlib
import json
import time
from pathlib import Path

import numpy as np

GEMM = Path(__file__).resolve().parents[2] / "examples" / "gemm"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("module")
parser.add_argument("--n", type=int, default=1024, help="the side of the matrices")
parser.add_argument("--platform", type=int, default=0)
options = parser.parse_args()
tune_kernel = importlib.import_module(options.module).tune_kernel

n = options.n
a, b = np.random.default_rng(0).random((2, n, n), dtype=np.float32)
answer = a @ b
start = time.perf_counter()
results, environment = tune_kernel(
    "gemm",
    (GEMM / "gemm.cl").read_text(),
    (n, n),
    [np.zeros_like(answer), a, b, np.uint32(n), np.uint32(n)],
    json.loads((GEMM / "gemm.json").read_text())["parameters"],
    block_size_names=["ITEMS_X", "ITEMS_Y"],
    grid_div_x=["ITEMS_X", "WORK_X"],
    grid_div_y=["ITEMS_Y", "WORK_Y"],
    restrictions=["64 <= ITEMS_X * ITEMS_Y <= 512", "ITEMS_X * WORK_X <= 128", "ITEMS_Y * WORK_Y <= 128"],
    answer=[answer, None, None, None, None],
    atol=1e-4 * float(np.median(answer)),
    lang="OpenCL",
    platform=options.platform,
    quiet=True,
)
seconds = time.perf_counter() - start

best = environment["best_config"]
print(f"{options.module} on {environment['device_name']}: {len(results)} configurations in {seconds:.1f} s")
print(
    "  best:", {name: value for name, value in best.items() if name.isupper()}, f"{1e3 * best['time']:.1f} us"
)
