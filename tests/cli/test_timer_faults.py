"""Event times that cannot be right are never reported."""

import pytest
from harness import BUILD, KERNELS, Report, measure, tune, with_fault, write_spec
from runs import compare
from tracing import UNAWARE, Trace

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
        ("placeholders", "placeholders of 1 ns"),
        ("frozen", "stands still"),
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


@pytest.mark.parametrize(
    "fault", ["placeholders", "one_nanosecond", "frozen", "slow_clock", "short_durations"]
)
def test_one_sample_is_checked_too(fault):
    report = measure(*LONG_LAUNCH, "--benchmark_min_time=1x", env=with_fault(fault))
    assert report.only["clock"] == "host" and report.only["time_ns"] == report.only["host_ns"]
    assert [row["iterations"] for row in report.rows.values()] == [1]


@pytest.mark.parametrize("fault", ["placeholders", "one_nanosecond", "frozen"])
def test_a_launch_too_short_to_show_missing_time_is_checked_too(fault):
    assert measure(KERNELS / "saxpy.json", "--set", "n=64", env=with_fault(fault)).only["clock"] == "host"


def test_the_profile_cuts_long_launches_whatever_the_clock_says():
    env = with_fault("many_units,placeholders")
    row = measure("--benchmark_filter=int64", "--benchmark_min_time=1x", env=env).rows["compute/int64"]
    assert row["verified"] == 1 and row["work_share"] < 0.2


@pytest.mark.parametrize(
    "fault, cause",
    [
        ("placeholders", "placeholders of 1 ns"),
        ("one_nanosecond", "placeholders of 1 ns"),
        ("zero_duration", "are zero"),
        ("frozen", "stands still"),
        ("slow_clock", "about 1/"),
    ],
)
def test_trace_gives_no_time_from_a_faulty_clock(tmp_path, fault, cause):
    trace = Trace(tmp_path, UNAWARE, "spin", 30, 20000, 1, env=with_fault(fault))
    row = trace.rows("kernels")["spin"]
    assert (row["calls"], row["timed_calls"], row["median_ns"], row["total_ns"]) == (30, 0, None, 0)
    assert cause in trace.stderr and not any(span["name"] == "spin" for span in trace.spans)


def test_a_run_ends_with_its_work_though_clfinish_returns_early():
    details = measure(
        "--benchmark_filter=flushes", program=BUILD / "tests" / "fixtures", env=with_fault("early_finish")
    ).only
    assert (details["status"], details["clock"]) == ("ok", "host")


def test_tracing_does_not_make_clfinish_return_early(tmp_path):
    env = with_fault("gpu,early_finish") | {"UNAWARE_DEVICE": "rusticl"}
    assert Trace(tmp_path, UNAWARE, "released", env=env).stdout == "0 1023\n"


@pytest.mark.parametrize("fault, cause", [("frozen", "stands still"), ("fast_clock", "the host's")])
def test_trace_checks_the_clock_of_a_program_that_waits_only_once(tmp_path, fault, cause):
    trace = Trace(tmp_path, UNAWARE, "batch", env=with_fault(fault))
    assert trace.rows("kernels")["spin"]["timed_calls"] == 0 and cause in trace.stderr


def test_compare_holds_host_times_against_host_times(tmp_path):
    files = [tmp_path / "device.json", tmp_path / "host.json"]
    for file, fault in zip(files, ("none", "placeholders"), strict=True):
        measure(KERNELS / "saxpy.json", "--set", "n=64", "--out", file, env=with_fault(fault))
    host_times = [Report(file.read_text()).only["host_ns"] for file in files]
    verdicts = compare(*files, "--threshold=1000000%")
    assert verdicts.only["change"] == pytest.approx(host_times[1] / host_times[0] - 1)
    assert "The host's times are compared" in verdicts.warnings


def test_the_race_has_one_clock(tmp_path):
    source = "kernel void k(global float* out) { out[get_global_id(0)] = 1; }"
    spec = write_spec(tmp_path, source, parameters={"SIDE": [16, 8]}, local=["SIDE"])
    # Both race: 16 as the baseline, and 8 as the faster by its clock.
    leaders = tune(spec, tmp_path / "tuned.json", env=with_fault("no_stamps_at_16"))["leaders"]
    assert [leader["clock"] for leader in leaders] == ["host", "host"]
