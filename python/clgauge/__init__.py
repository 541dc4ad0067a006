"""Profiles OpenCL devices, and benchmarks, tunes and checks kernels. docs/python.md describes it.

Each call runs the clgauge program that the package carries, so a kernel that crashes cannot take Python down.
"""

from clgauge.arguments import buffer, image, local_memory
from clgauge.commands import check, compare, devices, explain, load_tuning, profile, run, tune
from clgauge.errors import ClgaugeWarning, Error, InputError, NoDeviceError
from clgauge.results import Benchmark, ComparedRow, Comparison, Device, RunResult
from clgauge.simulated import CheckResult, Explanation, Fault, Finding
from clgauge.tunings import Launch, Trial, TuneResult, Tuning

__all__ = [
    "Benchmark",
    "CheckResult",
    "ClgaugeWarning",
    "ComparedRow",
    "Comparison",
    "Device",
    "Error",
    "Explanation",
    "Fault",
    "Finding",
    "InputError",
    "Launch",
    "NoDeviceError",
    "RunResult",
    "Trial",
    "TuneResult",
    "Tuning",
    "buffer",
    "check",
    "compare",
    "devices",
    "explain",
    "image",
    "load_tuning",
    "local_memory",
    "profile",
    "run",
    "tune",
]
