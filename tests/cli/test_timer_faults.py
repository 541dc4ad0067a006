"""Event times that cannot be right are never reported."""

import pytest
from harness import KERNELS, measure, with_fault

# One work-group, and milliseconds long, so that the two clocks should nearly agree.
LONG_LAUNCH = [KERNELS / "spin.cl", "--global=64", "--local=64", "--set", "steps=40000"]


def measure_long_launch(**keywords):
    return measure(*LONG_LAUNCH, "--benchmark_min_time=30x", **keywords).only


def test_a_sound_clock_is_used():
    details = measure_long_launch()
    assert details["clock"] == "device" and details["time_ns"] < details["host_ns"]


@pytest.mark.parametrize(
    "fault, cause",
    [
        ("backwards", "run backwards"),
        ("sometimes_backwards", "run backwards"),
        ("zero", "are zero"),
        ("zero_duration", "are zero"),
        ("slow_clock", "about 1/4"),
        ("slightly_slow_clock", "about 1/1."),
        ("short_durations", "about 1/"),
        ("fast_clock", "exceed the host's"),
        ("no_stamps", "no event times"),
        ("no_profiling", "no event times"),
    ],
)
def test_a_faulty_clock_gives_way_to_the_hosts(fault, cause):
    details = measure_long_launch(env=with_fault(fault))
    assert details["clock"] == "host" and details["time_ns"] == details["host_ns"]
    assert any(cause in warning and "host's time" in warning for warning in details["warnings"]), details
