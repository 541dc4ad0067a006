"""The Python package."""

import os
import signal
import sys
import time

import numpy as np
import pyopencl
import pyopencl.array
import pytest
from harness import ROOT, journalled, run, start, wait_until
from python_package import clgauge
from simulator import needs_simulator

pytestmark = pytest.mark.filterwarnings("ignore::clgauge.ClgaugeWarning")

CONJUGATE = """kernel void conjugate(global float2* out, global const float2* in) {
  for (uint i = get_global_id(0) * PER_ITEM, k = 0; k < PER_ITEM; ++k)
    out[i + k] = (float2)(in[i + k].x, -in[i + k].y);
}"""
SCALE = """kernel void scale(global float* y, global const float* x, float a, uint n) {
  for (uint i = get_global_id(0) * STEP; i < min(n, (uint)(get_global_id(0) + 1) * STEP); ++i)
    y[i] = a * x[i];
}"""
WAVE = np.exp(1j * np.arange(4096)).astype(np.complex64)
RAMP = np.arange(256, dtype=np.float32)


def scaling(**keys):
    arguments = {"n": 256, "a": 2, "x": RAMP, "y": np.zeros_like(RAMP)}
    usual = {"args": arguments, "expect": {"y": 2 * RAMP}, "parameters": {"STEP": [1]}}
    return usual | {"global_size": "256 // STEP", "local_size": 8} | keys


def only_benchmark(source, **keys):
    (benchmark,) = clgauge.run(source, processes=1, **keys).benchmarks
    return benchmark


def test_a_first_tuning():
    result = clgauge.tune(
        CONJUGATE,
        args={"out": np.zeros_like(WAVE), "in": WAVE},
        expect={"out": WAVE.conj()},
        parameters={"PER_ITEM": [1, 3, 4]},
        global_size=[f"{WAVE.size} // PER_ITEM"],
        local_size=[1],
    )
    assert {one.parameters["PER_ITEM"]: one.status for one in result.trials} == {
        1: "ok",
        3: "wrong_result",
        4: "ok",
    }
    frame = result.to_pandas()
    assert list(frame[frame.best].PER_ITEM) == [result.best.parameters["PER_ITEM"]] and len(frame) == 3
    assert "Best: PER_ITEM=" in repr(result) and "&lt;svg" in result._repr_html_()


PARTICLES = np.zeros(64, [("kind", "u1"), ("mass", "f4")])
PARTICLES["kind"], PARTICLES["mass"] = np.arange(64), np.arange(64) / 4
GRID = np.arange(64, dtype=np.float32).reshape(4, 16)

# The kernel's second argument, what it reads of it, the value, and the result.
VALUES = {
    "structured": ("global const Particle* in", "in[i].kind + in[i].mass", PARTICLES, 1.25 * np.arange(64)),
    "half": ("global const half* in", "vload_half(i, in)", GRID.astype(np.float16), GRID),
    "Fortran order": ("global const float* in", "in[i]", np.asfortranarray(GRID), GRID.T),
    "a view": ("global const float* in", "in[i]", RAMP[::4], RAMP[::4]),
    "bool": ("global const uchar* in", "in[i]", GRID > 9, GRID > 9),
    "vectors": ("global const float4* in", "in[i].w", RAMP.reshape(64, 4), RAMP[3::4]),
    "three lanes": ("global const float3* in", "in[i].z", RAMP[:192].reshape(64, 3), RAMP[2:192:3]),
    "complex as floats": ("global const float* in", "in[2 * i + 1]", WAVE[:64], WAVE[:64].imag),
    "a complex scalar": ("float2 in", "in.y + i", np.complex64(1 + 2j), 2 + np.arange(64)),
    "a long": ("ulong in", "(in >> 60) + i", np.uint64(2**63), 8 + np.arange(64)),
    "a struct": ("Pair in", "in.b + i", np.array((1, 2), "i4,i4")[()], 2 + np.arange(64)),
    "local memory": ("local float* in", "(in[i % 8] = i)", clgauge.local_memory("local_size"), np.arange(64)),
    "an image": (
        "read_only image2d_t in",
        "read_imagef(in, (int2)(i % 16, i / 16)).x",
        clgauge.image(GRID),
        GRID,
    ),
    "a spec's keys": ("global const int* in", "in[i]", clgauge.buffer("iota", count=64), np.arange(64)),
}


@pytest.mark.parametrize("name", VALUES)
def test_numpys_values_reach_the_kernel_as_they_are(name):
    parameter, reading, value, expected = VALUES[name]
    source = "typedef struct { uchar kind; float mass; } Particle;\ntypedef struct { int a, b; } Pair;\n"
    source += (
        f"kernel void k(global float* out, {parameter}) {{ int i = get_global_id(0); out[i] = {reading}; }}"
    )
    keys = {"args": [np.zeros(64, np.float32), value], "expect": {"out": expected}}
    benchmark = only_benchmark(source, global_size=64, local_size=8, **keys)
    assert benchmark.verified, benchmark.message


def test_an_answer_is_laid_out_as_its_argument_is():
    source = "kernel void k(global float* a) { a[get_global_id(0)] += get_global_id(0) % 4; }"
    expected = GRID + np.arange(4)[:, None]
    assert only_benchmark(
        source, args=[np.asfortranarray(GRID)], expect={"a": expected}, global_size=64
    ).verified


def test_data_may_follow_the_sizes_and_the_winner_runs_in_pyopencl(tmp_path):
    out = tmp_path / "mes résultats" / "tuned.json"
    out.parent.mkdir()
    arguments = {"y": lambda n: np.zeros(n, np.float32), "x": lambda n: RAMP[:n], "a": 3, "n": "n"}
    keys = {"sizes": {"n": [64, 256]}, "args": arguments, "expect": {"y": lambda a, x: a * x}}
    keys |= {"parameters": {"STEP": [2, 4]}, "global_size": "n // STEP", "local_size": 8, "out": out}
    result = clgauge.tune(SCALE, **keys)
    assert sorted(one.sizes["n"] for one in result.tunings if one.best.verified) == [64, 256]
    with pytest.raises(clgauge.InputError, match="2 tunings"):
        _ = result.best
    assert [one["resumed"] for one in clgauge.tune(SCALE, **keys).json["tunings"]] == [2, 2]

    (platform,) = [one for one in pyopencl.get_platforms() if "Portable" in one.name]
    context = pyopencl.Context(platform.get_devices()[:1])
    queue = pyopencl.CommandQueue(context)
    launch = clgauge.load_tuning(out).lookup(queue.device, n=128)
    x = pyopencl.array.to_device(queue, RAMP[:128])
    y = pyopencl.array.zeros_like(x)
    program = pyopencl.Program(context, SCALE).build(launch.options)
    program.scale(queue, launch.global_size, launch.local_size, y.data, x.data, np.float32(3), np.uint32(128))
    assert np.array_equal(y.get(), 3 * RAMP[:128])
    with pytest.raises(clgauge.Error, match="is legal at n=9"):
        result.lookup(n=9)


def test_a_job_of_steps():
    source = """kernel void add(global float* to, global const float* from, int a) {
        int i = get_global_id(0); to[i] = from[i] + a; }"""
    step = {"kernel": "add", "global": [256], "args": ["next", "grid", "turn"]}
    buffers = {"grid": RAMP, "next": clgauge.buffer(count=256, access="scratch")}
    steps = [{"for": "turn", "in": "range(4)", "swap": ["grid", "next"], "steps": [step]}]
    assert only_benchmark(source, args=buffers, steps=steps, expect={"grid": RAMP + 6}).verified


def test_a_kernels_file_with_a_reference_and_a_specs_file():
    folder = ROOT / "examples" / "transpose"
    arguments = {
        "out": clgauge.buffer(count=1024, access="out"),
        "in": np.random.rand(32, 32).astype("f4"),
        "w": 32,
        "h": 32,
    }
    keys = {"parameters": {"TILE": 8, "ROWS": 8, "SKEW": 0}, "global_size": (32, 32), "local_size": (8, 8)}
    assert only_benchmark(
        folder / "transpose.cl", args=arguments, reference="transpose_reference", **keys
    ).verified
    assert only_benchmark(folder / "transpose.json", sizes={"w": 64}).name == "transpose/w:64/h:64"


def test_a_wrong_kernel_is_a_result_and_fails_a_comparison():
    base, new = (
        clgauge.run(source, processes=1, **scaling()) for source in (SCALE, SCALE.replace("a * x", "x"))
    )
    assert new.benchmarks[0].status == "wrong_result" and new.benchmarks[0].time_ns is None
    comparison = clgauge.compare(base, new, threshold=0.1)
    assert not comparison.passed and list(comparison.to_pandas().verdict) == ["failed"]


def test_devices_and_their_profiles():
    (device,) = [one for one in clgauge.devices() if "Portable" in one.platform]
    result = clgauge.profile(device=device, filter="compute/fp32|tensor/fp16", processes=1)
    assert result.device == device and result["compute/fp32"].counters["flops_per_second"] > 0
    assert list(result.to_pandas().status) == ["ok", "skipped"]


@needs_simulator
def test_check_and_explain():
    result = clgauge.check(SCALE.replace("x[i]", "x[i + 1]"), **scaling())
    assert [(one.kind, one.file, one.line) for one in result.faults] == [("out_of_bounds", "kernel.cl", 3)]
    big = np.zeros(2**22, np.float32)
    keys = {
        "args": [big, big, 2, big.size],
        "parameters": {"STEP": [1, 32]},
        "global_size": f"{big.size} // STEP",
    }
    explanation = clgauge.explain(SCALE, versus={"STEP": 32}, on_device=False, local_size=256, **keys)
    assert explanation.difference.startswith("kernel.cl:3: scattered access") and explanation.estimate_ns > 0


@pytest.mark.parametrize(
    ("source", "keys", "error", "words"),
    [
        (SCALE, {"device": "no such"}, clgauge.NoDeviceError, "matches 'no such'"),
        (SCALE, {"args": [RAMP]}, clgauge.InputError, "takes y, x, a, n, and args has 1 values"),
        (SCALE, {"args": [RAMP, np.zeros(256), 2, 256]}, clgauge.InputError, "double"),
        (SCALE, {"expect": {"z": RAMP}}, clgauge.InputError, "no argument 'z'"),
        (SCALE, {"globl_size": 3}, clgauge.InputError, "no keyword 'globl_size'"),
        (SCALE + SCALE.replace("scale", "other"), {}, clgauge.InputError, "Choose one with kernel="),
        ("missing.cl", {}, clgauge.InputError, "missing.cl"),
    ],
)
def test_a_mistake_is_an_exception_that_names_it(source, keys, error, words):
    with pytest.raises(error, match=words):
        clgauge.run(source, **scaling(**keys))


def test_a_kernel_that_does_not_build_gives_the_compilers_words():
    with pytest.raises(clgauge.InputError, match=r"kernel.cl:3.*undeclared"):
        _ = clgauge.tune(SCALE.replace("a * x", "b * x"), **scaling()).best


def test_ctrl_c_keeps_what_was_measured_and_progress_is_shown(tmp_path):
    script = f"""if True:
        import clgauge, numpy as np
        x = np.ones(4096, np.float32)
        result = clgauge.tune({SCALE!r}, args=[x, x, 2, 4096], parameters={{"STEP": range(1, 999)}},
                              global_size=4096, local_size=8, progress=True,
                              out={str(tmp_path / "tuned.json")!r})
        print(result.interrupted, len(result.trials))"""
    process = start(sys.executable, "-c", script)
    wait_until(lambda: len(journalled(tmp_path / "tuned.json")) >= 3)
    time.sleep(0.1)
    os.killpg(process.pid, signal.SIGINT)
    output, progress = process.communicate(timeout=60)
    assert output.split()[0] == "True" and 3 <= int(output.split()[1]) < 998, progress
    assert "/998" in progress


@pytest.mark.skipif(not os.environ.get("CLGAUGE_SLOW_TESTS"), reason="it builds the program again")
def test_pip_installs_it_from_a_git_url(tmp_path):
    clean = {"PYTHONPATH": "", "CLGAUGE_PROGRAM": ""}
    run(sys.executable, "-m", "venv", tmp_path)
    run(tmp_path / "bin" / "pip", "install", f"git+{ROOT.as_uri()}", env=clean)
    run(
        tmp_path / "bin" / "python", "-c", "import clgauge; assert clgauge.devices()", env=clean, cwd=tmp_path
    )
    (program,) = tmp_path.rglob("_native/bin/clgauge")
    assert all(
        "_native" in line
        for line in run("ldd", program).stdout.splitlines()
        if "fmt" in line or "bench" in line
    )
