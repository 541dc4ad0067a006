"""PyOpenCL programs for clgauge trace to run: python3 subjects.py NAME [ARGUMENT]."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
import warnings
import zlib
from pathlib import Path

import numpy as np
import pyopencl as cl

warnings.simplefilter("ignore")
Flags = cl.mem_flags
Queueing = cl.command_queue_properties
BUMP = "kernel void bump(global int* a) { a[get_global_id(0)] += STEP; }"

wanted = os.environ.get("UNAWARE_DEVICE", "Portable")
device = next(d for p in cl.get_platforms() for d in p.get_devices() if wanted in d.name + p.name)
context = cl.Context([device])
queue = cl.CommandQueue(context)


def build(source, *options):
    return cl.Program(context, source).build(list(options))


def upload(values, flags=0):
    return cl.Buffer(context, Flags.COPY_HOST_PTR | flags, hostbuf=values)


def show(buffer):
    content = np.empty(buffer.size, np.uint8)
    cl.enqueue_copy(queue, content, buffer)
    print(zlib.crc32(content), flush=True)


def bump(times=3, step=1, items=64):
    kernel, values = build(BUMP, f"-DSTEP={step}").bump, upload(np.arange(int(items), dtype=np.int32))
    for _ in range(int(times)):
        kernel(queue, (int(items),), (32,), values)
    show(values)
    return kernel, values


def observations():
    """All that could give the layer away."""
    kernel, values = bump()
    loader = ctypes.CDLL(None if "clgauge_preload" in os.getenv("LD_PRELOAD", "") else "libOpenCL.so.1")
    for bits in (0, Queueing.PROFILING_ENABLE, Queueing.OUT_OF_ORDER_EXEC_MODE_ENABLE):
        own = cl.CommandQueue(context, properties=bits)
        array, size = (ctypes.c_uint64 * 8)(), ctypes.c_size_t()
        handle, room = ctypes.c_void_p(own.int_ptr), ctypes.c_size_t(64)
        loader.clGetCommandQueueInfo(handle, 0x1098, room, array, ctypes.byref(size))
        gate = cl.UserEvent(context)
        event = kernel(own, (64,), (32,), values, wait_for=[gate])
        print(own.properties, array[: size.value // 8], event.reference_count)
        gate.set_status(0)
        own.finish()
        time.sleep(0.05)  # The driver drops its own references a little later.
        print(event.reference_count, own.reference_count)
        try:
            print(event.profile.end > 0)
        except cl.Error as error:
            print(error.code)
    try:
        kernel(queue, (64,), (1 << 20,), values)
    except cl.Error as error:
        print(error.code)
    print(signal.pthread_sigmask(signal.SIG_BLOCK, []), signal.getsignal(signal.SIGINT), sys.stdin.read())
    sys.exit(7)


def wasteful():
    for _ in range(3):
        kernel, values = bump(0)
    for _ in range(150):
        kernel(queue, (32,), (32,), values)
    host = np.ones(1 << 21, np.int32)
    large, staging = cl.Buffer(context, 0, host.nbytes), cl.Buffer(context, Flags.ALLOC_HOST_PTR, host.nbytes)
    cl.enqueue_copy(queue, large, host)
    kernel(queue, host.shape, (1,), large)
    pinned, _ = cl.enqueue_map_buffer(queue, staging, cl.map_flags.WRITE, 0, host.shape, host.dtype)
    cl.enqueue_copy(queue, pinned, large)
    pinned.base.release()
    time.sleep(0.2)
    cl.enqueue_fill_buffer(queue, large, np.int32(0), 0, 4096)
    cl.enqueue_copy(queue, staging, large, byte_count=1024)
    corner = (0, 0)
    cl.enqueue_copy(queue, large, host, buffer_origin=corner, host_origin=corner, region=(16, 4))
    queue.finish()


def shapes():
    kernel, values = bump(0, items=32 * 300)
    for groups in range(1, 301):
        kernel(queue, (32 * groups,), (32,), values)
    show(values)


def lopsided():
    kernel, values = bump(2000, items=1 << 20)
    kernel(queue, (32,), (32,), values).wait()


def unordered():
    """Leaves abruptly, with the queue's first command stuck."""
    kernel, values = bump(0)
    own = cl.CommandQueue(context, properties=Queueing.OUT_OF_ORDER_EXEC_MODE_ENABLE)
    gate = cl.UserEvent(context)
    kernel(own, (64,), (32,), values, wait_for=[gate])
    cl.wait_for_events([kernel(own, (64,), (32,), values) for _ in range(50)])
    os._exit(0)


def family():
    bump(2)
    subprocess.run([sys.executable, __file__, "bump", "5"], check=True)
    if os.fork() == 0:
        ctypes.CDLL(None).exit(0)
    os.wait()


def second_loader(copy):
    """Launches twice through PyOpenCL's loader, and once through `copy`."""
    kernel, values = bump(2)
    loader, size = ctypes.CDLL(copy), ctypes.byref(ctypes.c_size_t(64))
    loader.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
    handles = ctypes.c_void_p(queue.int_ptr), ctypes.c_void_p(kernel.int_ptr)
    assert loader.clEnqueueNDRangeKernel(*handles, 1, None, size, None, 0, None, None) == 0
    show(values)


def binaries():
    """Two kernels of one name, which differ only in their binaries."""
    values = upload(np.zeros(64, np.int32))
    # A driver may give other bytes for each build of one source.
    first, second = (build(BUMP, f"-DSTEP={step}").binaries for step in (1, 2))
    for binary in (first, second, second):
        cl.Program(context, [device], binary).build().bump(queue, (64,), (32,), values)
    show(values)


def crash():
    bump()
    ctypes.string_at(0)


def linger():
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(9))
    bump()
    time.sleep(60)


def awkward(folder):
    """One launch with every kind of argument, from a source whose header is gone by then."""
    header = Path(folder) / "rule.h"
    header.write_text("typedef struct { int add; float scale; } Rule;")
    kernel = build(
        """#include "rule.h"
        kernel void awkward(global int* high, global const int* low, global const int* same,
                            global float* out, global int* absent, Rule rule, float limit, int3 lanes,
                            global const Rule* rules, read_only image2d_t picture, sampler_t sampler) {
          const int i = get_global_id(0);
          high[2 * i + 1] = low[2 * i] + same[2 * i] + rule.add + lanes.z + rules[1].add;
          high[2 * i + 1] += absent ? 1 : EXTRA;
          out[i] = min(limit, rule.scale * read_imagef(picture, sampler, (int2)(i, 1)).y);
        }""",
        "-I",
        folder,
        "-DEXTRA=5",
    ).awkward
    header.unlink()
    whole = upload(np.arange(4096, dtype=np.int32))
    low, high = whole.get_sub_region(4096, 8192), whole.get_sub_region(8192, 8192)
    out = upload(np.full(1024, np.nan, np.float32))
    rules = np.array([(3, 0.5), (4, 2)], [("add", np.int32), ("scale", np.float32)])
    picture = cl.image_from_array(context, np.arange(2 * 600 * 4, dtype=np.float32).reshape(2, 600, 4), 4)
    sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)
    hidden = upload(rules, Flags.HOST_NO_ACCESS)
    scalars = rules[0].tobytes(), np.float32("inf"), np.array([1, 2, 3, 0], np.int32).tobytes()
    kernel(
        queue, (768,), (1,), high, low, low, out, None, *scalars, hidden, picture, sampler, global_offset=(7,)
    )
    show(whole)
    show(out)


def uncapturable():
    values = upload(np.zeros(64, np.int32))
    program = build(BUMP.replace("bump", "shared") + BUMP.replace("bump", "gated"), "-DSTEP=1")
    shared = cl.csvm_empty(context, 64, np.int32)
    program.shared(queue, (64,), (32,), cl.SVM(shared))
    gate = cl.UserEvent(context)
    event = program.gated(queue, (64,), (32,), values, wait_for=[gate])
    launched = threading.Event()

    @ctypes.CFUNCTYPE(None)
    def callback():
        program.gated(queue, (32,), (32,), values)
        launched.set()

    ctypes.CDLL("libOpenCL.so.1").clSetEventCallback(ctypes.c_void_p(event.int_ptr), 0, callback, None)
    gate.set_status(0)
    launched.wait()
    cl.Program(context, [device], program.binaries).build().shared(queue, (64,), (32,), values)
    bump(1, items=1 << 16)


def small_writes():
    values = upload(np.zeros(8192, np.int32))
    for _ in range(100):
        cl.enqueue_copy(queue, values, np.ones(8192, np.int32))


def chain():
    """Each launch reads what the one before it wrote, into zeros."""
    source = "kernel void step{0}(global float* to, global const float* from) {{ {1} }}"
    bodies = ["to[ID] = ID;", "to[ID] = 2 * from[ID];", "to[ID] = 0.1f;"]
    program = build("".join(source.format(*step) for step in enumerate(bodies)), "-DID=get_global_id(0)")
    buffers = [upload(np.zeros(1 << 18, np.float32)) for _ in range(4)]
    for step in range(3):
        getattr(program, f"step{step}")(queue, (1 << 18,), None, buffers[step + 1], buffers[step])
    queue.finish()


def hot_after_cold():
    """Either kernel's buffer takes 256 KiB."""
    bump(1, items=1 << 16)
    source = "kernel void hot(global uint* a) { for (int i = 0; i < 500; ++i) a[ID] += (a[ID] >> 7) + i; }"
    kernel = build(source, "-DID=get_global_id(0)").hot
    values = upload(np.arange(1, 1 + (1 << 16), dtype=np.uint32))
    for _ in range(8):
        kernel(queue, (1 << 16,), None, values).wait()


def small_change():
    """Changes the middle of a large buffer."""
    kernel, values = build(BUMP, "-DSTEP=1").bump, upload(np.arange(1 << 20, dtype=np.int32))
    kernel(queue, (2048,), (32,), values, global_offset=(500_000,)).wait()


def pictures():
    order, channel = cl.channel_order, cl.channel_type
    kernel = build(
        """kernel void blend(write_only image2d_t to, image2d_t from, image2d_array_t all) {
          const int2 at = (int2)(get_global_id(0), get_global_id(1));
          write_imagef(to, at, 0.5f * read_imagef(from, at) + 0.25f * read_imagef(all, (int4)(at, 1, 0)).x);
        }"""
    ).blend
    pixels = np.random.default_rng(1).integers(0, 256, 8 * 16 * 4, np.uint8)
    flags = Flags.READ_WRITE | Flags.COPY_HOST_PTR
    to, source = (
        cl.Image(context, flags, cl.ImageFormat(lanes, channel.UNORM_INT8), (16, 8), hostbuf=pixels)
        for lanes in (order.BGRA, order.RGBA)
    )
    grey = cl.ImageFormat(order.R, channel.UNORM_INT16)
    layers = cl.Image(context, flags, grey, (16, 8, 2), hostbuf=pixels, is_array=True)
    kernel(queue, (16, 8), None, to, source, layers).wait()


def cache_settings():
    print(os.getenv("OPENCV_OPENCL_CACHE_ENABLE"), os.getenv("CLFFT_CACHE_PATH"))


def linked():
    header = cl.Program(context, "int twice(int x);")
    main = '#include "parts/twice.h"\nkernel void linked(global int* a) { a[get_global_id(0)] = twice(21); }'
    units = [cl.Program(context, text) for text in (main, "int twice(int x) { return 2 * x; }")]
    for unit in units:
        unit.compile(headers=[("parts/twice.h", header)])
    values = upload(np.zeros(64, np.int32))
    cl.link_program(context, units).linked(queue, (64,), (32,), values)
    show(values)


def launch_all(*files):
    values = upload(np.zeros(64, np.int32))
    for file in files:
        for kernel in build(Path(file).read_text(), "-D", "FROM_OPTIONS=get_num_groups").all_kernels():
            kernel(queue, (64,), (32,), values)
    queue.finish()


globals()[sys.argv[1]](*sys.argv[2:])
