"""Each mistake is exit 2, with the place and the cause, before anything is measured or overwritten."""

import pytest
from harness import KERNELS, buffer, clgauge, write_spec

SOURCE = "kernel void k(global float* out) { out[get_global_id(0)] = 1; }"
SAXPY = KERNELS / "saxpy.cl"


@pytest.mark.parametrize(
    "source, keys, expected",
    [
        ("\nkernel void k() { oops; }", {}, ["k.cl:2:19", "oops"]),
        (SOURCE, {"kernel": "kk"}, ["k.cl: has no kernel 'kk'"]),
        (SOURCE, {"args": []}, ["k.json: args", "takes 1 argument, but has 0"]),
        (SOURCE, {"args": [buffer("out", type="int")]}, ["k.json:8:", "args[0]", "of type float"]),
        (SOURCE, {"args": [buffer("out", count="2**50")]}, ["args[0]", "over the device's limit"]),
        (SOURCE, {"args": [buffer("out", fill="k.cl")]}, ["k.cl", "256"]),
        (SOURCE, {"sizes": {"n": 0}, "global": ["64 // n"]}, ["k.json:5:", "global[0]", "by zero"]),
        (SOURCE, {"sizes": {"n": 0}, "bytes": "1 / n"}, ["bytes", "by zero"]),
        (SOURCE, {"locl": [8]}, ["locl", "Did you mean 'local'?"]),
        (SOURCE, {"local": [7]}, ["k.json", "does not divide"]),
        (SOURCE, {"source": "absent.cl"}, ["k.json:2:", "absent.cl"]),
        (SOURCE, {"reference": {"kernel": "slow"}}, ["has no kernel 'slow'"]),
        (SOURCE, {"global": ["(" * 900 + "1" + ")" * 900]}, ["global[0]", "nest"]),
        (SOURCE, {"parameters": {"A": "range(10**12)"}}, ["parameters.A", "limit"]),
    ],
)
def test_a_bad_spec(source, keys, expected, tmp_path):
    out = tmp_path / "earlier.json"
    out.write_text("earlier results")
    result = clgauge(write_spec(tmp_path, source, **keys), "--out", out, status=2)
    assert all(part in result.stderr for part in expected), result.stderr
    assert result.stdout == "" and out.read_text() == "earlier results"


@pytest.mark.parametrize(
    "words, expected",
    [
        (["absent.json"], "absent.json: cannot be read"),
        (["devcies"], "Did you mean 'devices'?"),
        (["--benchmark_fliter=x"], "Did you mean '--benchmark_filter'?"),
        (["--benchmark_filter=nothing"], "'nothing' matches no benchmark"),
        (["--benchmark_filter=("], "not a regular expression"),
        (["--benchmark_format=xml"], "--benchmark_format"),
        (["--benchmark_min_time=soon"], "'soon' is not a duration"),
        (["--benchmark_repetitions=-1"], "not a whole number from 1"),
        (["--timeout=0"], "--timeout"),
        (["--out", "/no/such/folder/r.json"], "/no/such/folder/r.json: cannot be written"),
        (["--out", "."], "names a folder"),
        (["--set", "n=1"], "nothing to set"),
        (["--profile", "device.json"], "--profile has nothing to apply to"),
        ([KERNELS / "saxpy.json", "--full"], "--full is for the built-in suite"),
        (["--device=all", "--benchmark_format=json"], "a report holds one device"),
        ([KERNELS / "saxpy.json", "--set", "m=1"], "no size or parameter 'm'"),
        ([KERNELS / "saxpy.json", "--global=8"], "describe a .cl file"),
        ([SAXPY], "--global"),
        ([SAXPY, "--global=8"], "--set n=VALUE"),
        ([SAXPY, "--global=8", "--set", "n=8", "--set", "nn=8"], "--set nn names no argument"),
        ([KERNELS / "faults.cl", "--global=8", "--set", "MODE=0"], "Choose one with --kernel"),
    ],
)
def test_bad_usage(words, expected):
    result = clgauge(*words, status=2)
    assert expected in result.stderr and result.stdout == ""


def test_the_report_may_not_replace_an_input(tmp_path):
    spec = write_spec(tmp_path, SOURCE)
    for file in (spec, tmp_path / "k.cl"):
        assert "would overwrite" in clgauge(spec, "--out", file, status=2).stderr


def test_a_full_disk_still_shows_the_results(tmp_path):
    result = clgauge(write_spec(tmp_path, SOURCE), "--processes=1", "--out", "/dev/full", status=2)
    assert "No space left" in result.stderr and "verified" in result.stdout


@pytest.mark.parametrize(
    "words, text, cause",
    [
        (["run"], '{"rtol": 1e999}', "number overflow"),
        (["compare", "in.json"], '{"benchmarks": [{"real_time": 1e999}]}', "number overflow"),
        (["run", KERNELS / "saxpy.json", "--profile"], '{"benchmarks": [], "clgauge": {}}', "'format' not"),
        (["report", "--out=page.html"], '{"benchmarks": [], "clgauge": {"format": "run"}}', "'device' not"),
        (["report", "--out=page.html"], '{"devices": 1, "format_version": 1}', "devices: incompatible"),
        (["export"], '{"tunings": [{}], "format_version": 1}', "tunings[0]: key"),
        (["tune", "--replay"], '{"results": [1e999]}', "number overflow"),
    ],
)
def test_a_message_has_no_code_of_the_json_library(words, text, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.json").write_text(text)
    message = clgauge(*words, "in.json", status=2).stderr
    assert cause in message and "json.exception" not in message
