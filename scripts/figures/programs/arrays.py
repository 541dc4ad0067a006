"""Relaxes a grid with PyOpenCL's arrays and a kernel of its own: arrays.py SIDE [STEPS]."""

import os
import sys
import time
import zlib

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.clmath

SOURCE = """kernel void relax(global float* to, global const float* from, int side) {
  const int x = get_global_id(0), y = get_global_id(1);
  to[y * side + x] = 0.25f * (from[y * side + max(x - 1, 0)] + from[y * side + min(x + 1, side - 1)] +
                              from[max(y - 1, 0) * side + x] + from[min(y + 1, side - 1) * side + x]);
}"""

side, steps = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 20
wanted = os.environ.get("UNAWARE_DEVICE", "")
device = next(d for p in cl.get_platforms() for d in p.get_devices() if wanted in d.name + p.name)
queue = cl.CommandQueue(cl.Context([device]))
relax = cl.Program(queue.context, SOURCE).build().relax
grid = cl.array.to_device(queue, np.random.default_rng(1).random((side, side), np.float32))
smooth = cl.array.empty_like(grid)
for step in range(steps + 1):
    relax(queue, (side, side), None, smooth.data, grid.data, np.int32(side))
    grid = cl.clmath.sqrt(smooth * grid)
    total = cl.array.sum(grid).get()
    if step == 0:
        start = time.perf_counter()
print(f"time: {(time.perf_counter() - start) / steps * 1e6:.3f} us a step", file=sys.stderr)
print(f"checksum {zlib.crc32(grid.get()):x}, sum {total}")
