"""Tracing under the loaders that Python packages bring, which want version 1.0.1 of the layer interface."""

import ctypes
import os
from pathlib import Path

import pytest
from harness import BUILD, run, with_libraries_in
from tracing import SUBJECT, UNAWARE, Trace, foreign

WHEELS = os.environ.get("CLGAUGE_TEST_WHEELS")
needs_wheels = pytest.mark.skipif(not WHEELS, reason="scripts/test-drivers installs the wheels")


@foreign
def test_the_layer_refuses_a_property_that_it_does_not_know():
    layer = ctypes.CDLL(BUILD / "libclgauge_layer.so")
    invalid_property = -64
    assert (
        layer.clInitLayerWithProperties(0, None, None, None, (ctypes.c_uint64 * 3)(1, 1, 0))
        == invalid_property
    )
    assert layer.clDeinitLayer() == 0


@needs_wheels
def test_pyopencl_from_its_wheel(tmp_path):
    (loader,) = Path(WHEELS).glob("lib/*/site-packages/pyopencl*/**/libOpenCL*")
    assert b"clInitLayerWithProperties" in loader.read_bytes()
    command = [Path(WHEELS, "bin", "python"), SUBJECT[1], "bump"]
    trace = Trace(tmp_path, *command, flags=["--capture", "specs"])
    assert trace.stdout == run(*command).stdout
    assert not trace.summary["preloaded"] and trace.summary["warnings"] == []
    assert trace.rows("kernels")["bump"]["timed_calls"] == 3 and trace.rows("captures")["bump"]["spec"]


@needs_wheels
@pytest.mark.parametrize("flags", [[], ["--preload"]])
def test_the_khronos_loader_from_intels_wheel(tmp_path, flags):
    loader = Path(WHEELS, "lib", "libOpenCL.so.1")
    assert b"clInitLayerWithProperties" in loader.read_bytes()
    env = with_libraries_in(loader.parent)
    assert str(loader) in run("ldd", UNAWARE, env=env).stdout
    trace = Trace(tmp_path, UNAWARE, "spin", 10, flags=flags, env=env)
    assert trace.summary["preloaded"] == bool(flags) and trace.summary["warnings"] == []
    assert (trace.stdout, trace.calls(), trace.rows("kernels")["spin"]["timed_calls"]) == (
        "10\n",
        {"spin": 10},
        10,
    )
