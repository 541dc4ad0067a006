"""What `clgauge compare` reads and writes."""

import csv
import gzip
import html
import io
import re
from xml.etree import ElementTree

import pytest
from harness import SHARED, clgauge
from runs import BASE, RUNS, Verdicts, around, compare, refusal, row, write_pair, write_run

PUBLISHED = SHARED / "data" / "gbench"
needs_published = pytest.mark.skipif(not PUBLISHED.is_dir(), reason=f"{PUBLISHED} is absent")
CLEAN = BASE.read_bytes()
CONSOLE = b"Running ./bench\n-----\nBenchmark     Time     CPU   Iterations\n-----\nBM_a  1 ns  1 ns  9\n"


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\r\n"),
        gzip.compress(CLEAN),
        re.sub(rb"(\d)\.(\d)", rb"\1,\2", CLEAN),
        CLEAN.replace(b'"ci"', b'"C:\\users\\me\x01\\x.exe", "a": -nan, "a": -Infinity, "b": "NaN \\" :NaN"'),
    ],
    ids=["bom-crlf", "gzip", "decimal-comma", "invalid-json"],
)
def test_a_file_as_it_is_really_saved_gives_the_clean_result(tmp_path, content):
    (file := tmp_path / "résultat 1.json").write_bytes(content)
    assert content != CLEAN
    assert compare(BASE, file).rows == compare(BASE, BASE).rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", ": is empty"),
        (b'{\n"benchmarks": [\n{"name": "a', ":3: the file ends early"),
        (CLEAN.decode().encode("utf-16"), ": byte 4 is NUL, so this is UTF-16"),
        (CONSOLE, ":3: this is Google Benchmark's console format"),
        (b"name,iterations,real_time\n", ":1: this is Google Benchmark's CSV format"),
        (b'\nhello\n{"benchmarks": []}', ":2: starts with 'hello'"),
        (b'{"benchmarks": [\n{"name": "\xe9"}]}', ":2: is not valid JSON in UTF-8"),
        (gzip.compress(CLEAN)[:200], ": unexpected end of file"),
        (b'{"kernel": "k"}', ': has no "benchmarks"'),
        (b'{"benchmarks": [{"real_time": 1}]}', ': benchmarks[0] has no "name"'),
        (b'{"benchmarks": [{"name": "a"}]}', ': benchmarks[0] (a) has no "real_time"'),
        (b'{"benchmarks": [{"name": "a", "real_time": "1"}]}', ": benchmarks[0] (a) has text in quotes"),
        (CLEAN.replace(b'"ns"', b'"min"'), ": benchmarks[0] (copy/manual_time) has the time_unit 'min'"),
        (b'{"clgauge": {"format_version": 2}}', ": has format_version 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause_and_place(tmp_path, content, message):
    (file := tmp_path / "new.json").write_bytes(content)
    assert f"{file}{message}" in refusal("compare", BASE, file)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(1 << 30)
    assert "over the limit of 512 MiB" in refusal("compare", BASE, file.name)


def test_old_aggregates_are_known_by_their_suffix(tmp_path):
    times = {"a/repeats:9_mean": 100, "a/repeats:9_median": 100, "a/repeats:9_stddev": 1, "BM_mean": 5}
    rows = [{"name": name, "real_time": time} for name, time in times.items()]
    rows += [{"name": "a_BigO", "big_o": "N"}, {"name": "a_RMS", "rms": 0.1}]
    result = compare(*write_pair(tmp_path, rows, rows))
    assert result.verdicts == {"a/repeats:9": "same", "BM_mean": "inconclusive"}
    assert result.rows["a/repeats:9"]["base"]["count"] == 9


def test_errors_skips_twins_and_times_that_are_none(tmp_path):
    error = {"error_occurred": True, "error_message": "boom"}
    names = ["sometimes", "skips", "nan", "zero"]
    base = [one for name in names for one in around(name, 100)] + [row("always", 0, **error)]
    new = [*around("sometimes", 100), row("sometimes", 0, **error), row("always", 0, **error)]
    new += [row("skips", 0, skipped=True, skip_message="no fp64"), row("nan", float("nan")), row("zero", 0)]
    base += around("twin", 1, family_index=1) + around("twin", 1000, family_index=2)
    new += (
        around("twin", 1, family_index=5) + around("twin", 1200, family_index=6) + [row("born", 0, **error)]
    )
    assert compare(*write_pair(tmp_path, base, new), status=1).verdicts == {
        **dict.fromkeys(["sometimes", "nan", "born"], "failed"),
        "always": "still_failing",
        "skips": "skipped",
        "zero": "inconclusive",
        "twin": "same",
        "twin#2": "slower",
    }


@needs_published
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("cuda-old-aggregates", 26),
        ("cudnn-errors", 309),
        ("big-o", 19),
        ("aggregates-only-x86", 31),
        ("aggregates-only-arm", 31),
        ("ecs-windows", 39),
        ("histogram", 4),
    ],
)
def test_published_files_against_themselves(name, count):
    result = compare(PUBLISHED / f"{name}.json", PUBLISHED / f"{name}.json")
    verdicts = list(result.verdicts.values())
    assert len(verdicts) == count
    assert verdicts.count("still_failing") == (264 if name == "cudnn-errors" else 0)
    assert set(verdicts) <= ({"same"} if "only" in name else {"same", "inconclusive", "still_failing"})
    assert "differ" not in result.warnings


@needs_published
def test_published_files_that_differ_or_are_unusable():
    x86, arm = (PUBLISHED / f"aggregates-only-{name}.json" for name in ("x86", "arm"))
    assert "machines differ" in compare(x86, arm, status=1).warnings
    assert "machines differ" in compare(PUBLISHED / "ecs-linux.json", PUBLISHED / "ecs-windows.json").warnings
    assert "truncated.json:34: the file ends early" in refusal("compare", *[PUBLISHED / "truncated.json"] * 2)
    assert "nothing to compare" in refusal("compare", *[PUBLISHED / "no-benchmarks.json"] * 2)


def test_names_stay_text_in_every_format(tmp_path):
    name = '=1+1 |*x*_y_ `z` [a](b) </code><script>&amp;"é"\\'
    new = write_run(
        tmp_path / "new.json", around(name, 1) + around("tiny", 3) + around("a\x1b[2J\nb\uffff", 1)
    )
    outs = {extension: tmp_path / f"out.{extension}" for extension in ("md", "xml", "csv", "json")}
    table = clgauge("compare", BASE, new, *(f"--out={out}" for out in outs.values()), status=1).stdout
    assert name in table and "\x1b" not in table
    assert Verdicts(outs["json"].read_text()).verdicts[name] == "added"
    assert "'" + name in [line["name"] for line in csv.DictReader(io.StringIO(outs["csv"].read_text()))]
    assert name in [case.get("name") for case in ElementTree.parse(outs["xml"]).iter("testcase")]
    (cell,) = re.findall(r"\| <code>(=1.*?)</code> \| added", outs["md"].read_text())
    assert not re.search(r"[<>|*_`\[\]]", re.sub(r"\\.", "", cell))
    assert html.unescape(re.sub(r"\\(.)", r"\1", cell)) == name


def test_junit_fails_what_the_gate_fails():
    words = ["compare", BASE, RUNS / "one-removed.json", "--format=junit"]
    for flags, status, counts in [([], 0, ["3", "0", "1"]), (["--fail-on=removed"], 1, ["3", "1", "0"])]:
        (suite,) = ElementTree.fromstring(clgauge(*words, *flags, status=status).stdout)
        assert [suite.get(key) for key in ("tests", "failures", "skipped")] == counts
        assert len(suite.findall("testcase/failure")) == status


def test_times_are_readable_at_any_scale(tmp_path):
    rows = [row("a", 0.00412), row("b", 1.8), row("c", 2500), row("d", 90, time_unit="s")]
    table = clgauge("compare", *write_pair(tmp_path, rows, rows)).stdout
    assert all(time in table for time in ["0.00412 ns", "1.800 ns", "2.500 us", "90.00 s"])


def test_markdown_fits_a_comment_and_keeps_the_regressions(tmp_path):
    rows = [one for i in range(2000) for one in around(f"benchmark{i}", 100)]
    files = write_pair(tmp_path, rows + around("last", 1), rows + around("last", 2))
    text = clgauge("compare", *files, "--format=markdown", status=1).stdout
    assert len(text) < 65536 and "Left out for length" in text
    assert text.index("<code>last</code> | **slower**") < text.index("benchmark0")
