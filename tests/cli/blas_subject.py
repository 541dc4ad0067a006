"""Calls Debian's CLBlast, checks the result with numpy, and prints its checksum.

blas_subject.py ROUTINE M N K [--transpose] [--set FAMILY "NAME=VALUE ..."]...
"""

import argparse
import ctypes
import os
import zlib

import numpy as np
import pyopencl as cl

ROW_MAJOR, PLAIN, TRANSPOSED = 101, 111, 112
TYPES = {"S": (np.float32, ctypes.c_float, 32), "D": (np.float64, ctypes.c_double, 64)}

parser = argparse.ArgumentParser()
parser.add_argument("routine", choices=["Sgemm", "Dgemm", "Sgemv", "Dgemv"])
parser.add_argument("sizes", type=int, nargs=3)
parser.add_argument("--transpose", action="store_true")
parser.add_argument("--set", nargs=2, action="append", default=[])
options = parser.parse_args()
dtype, real, precision = TYPES[options.routine[0]]
m, n, k = options.sizes

wanted = os.environ.get("UNAWARE_DEVICE", "Portable")
device = next(d for p in cl.get_platforms() for d in p.get_devices() if wanted in d.name + p.name)
context = cl.Context([device])
queue = cl.CommandQueue(context)
library = ctypes.CDLL("libclblast.so.1")
size = ctypes.c_size_t

for family, settings in options.set:
    names, values = zip(*(word.split("=") for word in settings.split()), strict=True)
    lists = (ctypes.c_char_p * len(names))(*map(str.encode, names)), (size * len(names))(*map(int, values))
    handle = ctypes.c_void_p(device.int_ptr)
    assert (
        library.CLBlastOverrideParameters(handle, family.encode(), precision, size(len(names)), *lists) == 0
    )

random = np.random.default_rng(1)
a, b, c = (random.random(shape).astype(dtype) for shape in [(m, k), (k, n), (m, n)])
stored = [np.ascontiguousarray(a.T) if options.transpose else a, b, c]
buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in stored]
on_a, on_b, on_c = (
    (ctypes.c_void_p(buffer.int_ptr), size(0), size(array.shape[1]))
    for buffer, array in zip(buffers, stored, strict=True)
)
how = TRANSPOSED if options.transpose else PLAIN
is_gemm = options.routine.endswith("m")
shape = (how, PLAIN, size(m), size(n), size(k)) if is_gemm else (how, *map(size, stored[0].shape))
for alpha, beta in [(1.0, 0.0), (2.0, 0.5), (0.5, 1.0)]:
    arguments = (ROW_MAJOR, *shape, real(alpha), *on_a, *on_b, real(beta), *on_c)
    call = getattr(library, "CLBlast" + options.routine)
    assert call(*arguments, ctypes.byref(ctypes.c_void_p(queue.int_ptr)), None) == 0
    c = alpha * (a @ b) + beta * c
result = np.empty_like(c)
cl.enqueue_copy(queue, result, buffers[2])
assert np.allclose(result, c, rtol=1e-4)
print(zlib.crc32(result))
