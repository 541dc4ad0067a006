"""Users' own benchmark programs."""

import csv
import io
import json
import os
import signal

import pytest
from harness import BUILD, QUICK, Report, commit_everything, measure, run, start, wait_until, with_fault

FIXTURES = BUILD / "tests" / "fixtures"


def measure_only(pattern, *words, **keywords):
    return measure(f"--benchmark_filter={pattern}", *words, program=FIXTURES, **keywords)


def test_the_example_is_verified():
    report = measure("--benchmark_filter=1048576$", program=BUILD / "tests" / "saxpy")
    row = report.rows["Fixture/Saxpy/1048576"]
    assert row["verified"] == 1
    assert row["bytes_per_second"] == pytest.approx(12 * 1048576 / row["real_time"] * 1e9)
    assert row["iterations"] == len(report.only["samples_ns"]) == 8


def test_users_counters_and_labels_stay_right_and_strict():
    row = measure_only("counters").rows["counters"]
    assert row["items_per_second"] == pytest.approx(192 / row["real_time"] * 1e9)
    assert row["plain"] == 5 and "nan" not in row
    assert row["label"] == 'tab\t"quote" \ufffd'


def test_one_failure_stops_no_other():
    report = measure_only("bad/", status=1)
    assert {name: details["status"] for name, details in report.details.items()} == {
        "bad/wrong": "wrong_result",
        "bad/throws": "launch_failed",
        "bad/crashes": "crashed",
        "bad/gives_up": "launch_failed",
        "bad/skips": "skipped",
        "bad/then_(good)+": "ok",
    }
    assert "out of luck" in report.rows["bad/throws"]["error_message"]
    assert report.rows["bad/skips"]["skip_message"] == "not today"


def test_bad_input_in_a_benchmark_is_exit_2_after_the_rest():
    report = measure_only("missing|host", status=2)
    assert "absent.cl: cannot be read" in report.rows["missing"]["error_message"]
    assert report.rows["host/2"]["real_time"] > 0


def test_a_failure_in_one_of_several_repetitions():
    rows = measure_only("flaky", "--benchmark_repetitions=3", status=1).json["benchmarks"]
    assert [row.get("error_occurred", False) for row in rows[:3]] == [False, True, False]


def test_repetitions_and_processes_multiply():
    report = measure_only("^good", "--benchmark_repetitions=2", "--processes=2")
    repetitions = report.json["clgauge"]["benchmarks"][0]["repetitions"]
    assert [one["process"] for one in repetitions] == [0, 0, 1, 1]
    assert report.rows["good_mean"]["real_time"] == pytest.approx(
        sum(one["time_ns"] for one in repetitions) / 4
    )
    aggregates = measure_only("^good", "--benchmark_repetitions=2", "--benchmark_report_aggregates_only=true")
    assert list(aggregates.rows) == ["good_mean", "good_median", "good_stddev", "good_cv"]


def test_loops_and_aggregates_of_google_benchmarks_own():
    report = measure_only("loop|aggregates")
    assert report.rows["loop/iterations:5"]["iterations"] == 5
    assert 0 < report.rows["aggregates/repeats:3_median"]["real_time"] < 1e9


@pytest.mark.parametrize("time", ["0.2", "0.2s"])
def test_min_time_in_both_spellings(time):
    words = ["--benchmark_filter=^good", "--processes=1", "--benchmark_format=json"]
    details = Report(run(FIXTURES, *words, f"--benchmark_min_time={time}").stdout).only
    assert len(details["samples_ns"]) > 8


def test_listing_needs_no_device(tmp_path):
    words = ["--benchmark_list_tests=true", "--benchmark_filter=-bad|sweep|^[a-l]|s/"]
    assert run(FIXTURES, *words, env={"OCL_ICD_VENDORS": str(tmp_path)}).stdout == "missing/manual_time\n"


def test_csv_and_the_out_file(tmp_path):
    out = tmp_path / "résultats finaux.json"
    words = ["--benchmark_filter=counters", "--benchmark_format=csv", f"--benchmark_out={out}"]
    (row,) = csv.DictReader(io.StringIO(run(FIXTURES, *QUICK, *words).stdout))
    assert float(row["real_time"]) == Report(out.read_text()).rows["counters"]["real_time"]


def test_a_sweep_skips_what_cannot_run():
    result = run(FIXTURES, *QUICK, "--benchmark_filter=sweep")
    assert "vs driver" in result.stdout and "fastest" in result.stdout
    assert "skipped: sweep/local:100: kernel k: local size 100 does not divide" in result.stderr


def test_a_sweep_tries_sizes_past_the_stated_limit():
    understated = measure_only("local:(64|heuristic)", env=with_fault("understated_limit")).details
    assert understated["sweep/local:64"]["status"] == "ok"
    assert understated["sweep/local:heuristic"]["local"] == [16]
    assert measure_only("local:64", env=with_fault("low_limit")).only["status"] == "skipped"


def test_a_poisoned_context_costs_one_benchmark():
    report = measure_only("local:(16|96|64)", status=1, env=with_fault("poisoned_context"))
    assert [details["status"] for details in report.details.values()] == ["ok", "launch_failed", "ok"]
    assert "CL_OUT_OF_RESOURCES" in report.rows["sweep/local:96"]["error_message"]


def test_ctrl_c_leaves_a_report_of_what_finished(tmp_path):
    waiting, out = tmp_path / "waiting", tmp_path / "r.json"
    environment = os.environ | {"WAITING_FILE": str(waiting)}
    process = start(FIXTURES, *QUICK, "--benchmark_filter=^good|waits|host", "--out", out, env=environment)
    wait_until(waiting.exists)
    os.killpg(process.pid, signal.SIGINT)
    process.communicate(timeout=60)
    report = Report(out.read_text())
    assert process.returncode == 130
    assert list(report.rows) == ["good"] and report.json["clgauge"]["interrupted"]


def test_a_process_that_cannot_start_loses_no_earlier_result(tmp_path):
    report = measure_only(
        "^good|^breaks", "--processes=2", status=1, env={"BROKEN_FILE": str(tmp_path / "broken")}
    )
    assert report.rows["good"]["verified"] == 1 and report.json["clgauge"]["interrupted"]


def test_measuring_in_the_same_process():
    assert measure_only("^good", "--processes=0").only["verified"]


def test_under_google_benchmarks_own_main():
    result = run(BUILD / "tests" / "stock_main", "--benchmark_min_time=0.001", "--benchmark_format=json")
    (row,) = json.loads(result.stdout)["benchmarks"]
    assert row["bytes_per_second"] == pytest.approx((3 << 20) / row["real_time"] * 1e9)
    assert "Device: " in result.stderr


def test_the_commit_is_recorded(tmp_path):
    def commit():
        ours = measure_only("^good", cwd=tmp_path).json["clgauge"]
        return ours["commit"], ours["commit_dirty"]

    assert commit() == (None, False)
    (tmp_path / "file").write_text("one")
    commit_everything(tmp_path)
    head = run("git", "rev-parse", "HEAD", cwd=tmp_path).stdout.strip()
    assert commit() == (head, False)
    (tmp_path / "file").write_text("two")
    assert commit() == (head, True)


def test_later_processes_learn_the_first_ones_label():
    report = measure_only("^good|remembers", "--processes=3")
    assert [one["label"] for one in report.json["clgauge"]["benchmarks"][1]["repetitions"]] == [
        "+",
        "++",
        "++",
    ]


def test_times_of_ones_own_can_be_reported():
    row = measure_only("reports").rows["reports"]
    assert (row["real_time"], row["iterations"], row["items_per_second"], row["verified"]) == (20, 3, 5e7, 0)


@pytest.mark.parametrize("words", ["--processes=0", "--processes=2", "--benchmark_repetitions=2"])
def test_samples_from_the_rounds_reach_the_row(words):
    report = measure_only("rounds/steady|host", "--benchmark_min_time=41x", words)
    (steady,) = [row for row in report.json["clgauge"]["benchmarks"] if "steady" in row["name"]]
    assert len(steady["repetitions"]) == (1 if words.endswith("0") else 2)
    for one in steady["repetitions"]:
        assert (one["iterations"], one["quantile"], one["label"], one["verified"]) == (41, 0.25, "kept", True)
        assert one["time_ns"] == sorted(one["samples_ns"])[10]
        assert one["counters"]["bytes_per_second"] == pytest.approx(768e9 / one["time_ns"])
        assert one["counters"]["items_per_second"] == pytest.approx(192e9 / one["time_ns"])
        assert one["counters"]["seconds_each"] == pytest.approx(one["time_ns"] / 192e9)
        assert "cut short" not in str(one)


@pytest.mark.parametrize(
    "name, status", [("throws", "launch_failed"), ("dies", "crashed"), ("late_death", "crashed")]
)
def test_a_failure_in_the_rounds_costs_only_its_own_row(name, status):
    report = measure_only(f"rounds/(steady|{name})", "--benchmark_min_time=41x", "--processes=2", status=1)
    steady, failing = (row["repetitions"] for row in report.json["clgauge"]["benchmarks"])
    assert [one["status"] for one in failing] == [status]
    assert [(one["status"], one["iterations"]) for one in steady] == [("ok", 41)] * 2


def test_ctrl_c_in_the_rounds_keeps_their_samples_and_says_that_they_are_few(tmp_path):
    waiting, out = tmp_path / "waiting", tmp_path / "r.json"
    words = ["--benchmark_filter=rounds/slow", "--benchmark_min_time=1000x", "--out", out]
    process = start(FIXTURES, *words, env=os.environ | {"WAITING_FILE": str(waiting)})
    wait_until(waiting.exists)
    os.killpg(process.pid, signal.SIGINT)
    assert "the sampling was cut short" in process.communicate(timeout=60)[1]
    assert Report(out.read_text()).only["iterations"] >= 3
