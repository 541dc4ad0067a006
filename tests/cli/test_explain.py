"""`clgauge explain`: counts that can be worked out by hand, and the causes that it names."""

import pytest
from harness import KERNELS, ROOT, buffer, clgauge, strict_json, tune, write_spec
from simulator import needs_simulator

pytestmark = needs_simulator

TRANSPOSE = [ROOT / "examples/transpose/transpose.json", "--set=TILE=32", "--set=ROWS=8", "--set=SKEW=1"]
ITEMS = 2**20
WARPS = ITEMS // 32


def explained(*words):
    text = clgauge("explain", "--no-device", "--json", *words).stdout
    return strict_json(text, "explain")["explanations"][0]


def spec_of(folder, line, before="", after="", **keys):
    """`line` is the fourth."""
    source = f"""kernel void k(global float* out, global const float* in, uint n) {{
        const uint i = get_global_id(0), l = get_local_id(0);
        {before}
        {line}
        {after}
    }}"""
    arguments = [buffer("out", count=ITEMS, access="out"), buffer("in", count=8 * ITEMS, access="in")]
    arguments.append({"name": "n", "type": "uint", "value": 100_000})
    return write_spec(folder, source, **{"global": [ITEMS], "local": [256], "args": arguments} | keys)


def counts_of(folder, *parts, **keys):
    """For each warp."""
    (line,) = [line for line in explained(spec_of(folder, *parts, **keys))["lines"] if line["line"] == 4]
    return {name: value / WARPS for name, value in line.items() if isinstance(value, float)}


@pytest.mark.parametrize(
    ("index", "touched", "needed"),
    [("i", 4, 4), ("i + 1", 5, 4), ("2 * i", 8, 4), ("8 * i", 32, 4), ("n", 1, 1)],
)
def test_sectors(index, touched, needed, tmp_path):
    counts = counts_of(tmp_path, f"float x = in[{index}];", "", "out[i] = x;")
    assert (counts["sectors"], counts["sectors_needed"]) == (touched, needed)


@pytest.mark.parametrize(("stride", "passes"), [(0, 1), (1, 1), (2, 2), (8, 8), (32, 32), (33, 1)])
def test_bank_conflicts(stride, passes, tmp_path):
    fill = "local float t[8448]; t[l] = in[i]; barrier(CLK_LOCAL_MEM_FENCE);"
    counts = counts_of(tmp_path, f"float x = t[l * {stride}];", fill, "out[i] = x;")
    assert (counts["bank_passes"], counts["bank_passes_needed"]) == (passes, 1)


@pytest.mark.parametrize(("condition", "idle"), [("i & 32", 0), ("i & 1", 0.5), ("l % 32 == 0", 31 / 32)])
def test_divergence(condition, idle, tmp_path):
    before = f"float x = in[i]; if ({condition})"
    counts = counts_of(tmp_path, "for (int k = 0; k < 99; ++k) x = x * x + 1;", before, "out[i] = x;")
    assert counts.get("idle_instructions", 0) / counts["instructions"] == pytest.approx(idle, abs=0.01)


@pytest.mark.parametrize(("index", "passes"), [("i", 4), ("i / 4", 4), ("i % 2", 16)])
def test_the_passes_of_atomics(index, passes, tmp_path):
    assert (
        counts_of(tmp_path, f"atomic_max((global uint*)out + {index}, l);")["global_atomic_passes"] == passes
    )


def test_a_constant_without_its_f_is_double_precision_unless_an_option_says_otherwise(tmp_path):
    parts = "x = x * 0.99 + 1e-2;", "float x = in[i];", "out[i] = x;"
    counts = counts_of(tmp_path, *parts)
    assert (counts["fp64"], counts["fp64_conversions"]) == (1, 2)
    counts = counts_of(tmp_path, *parts, options="-cl-single-precision-constant -cl-nv-verbose -cl-std=CL3.0")
    assert counts["fp32"] == 1 and "fp64" not in counts


@pytest.mark.parametrize(("loop", "rounds"), [("k < n; ++k", 100_000), ("k < n; k += 7", 14_286)])
def test_a_long_loop_is_counted_whole_though_few_rounds_run(loop, rounds, tmp_path):
    before = f"float x = in[i]; for (uint k = 0; {loop})"
    assert counts_of(tmp_path, "x = x * x + 1;", before, "out[i] = x;")["fp32"] == pytest.approx(
        rounds, rel=1e-3
    )


def test_work_that_only_the_first_work_item_does_is_seen(tmp_path):
    tail = "if (i == 0) for (uint k = 0; k < n; ++k) x = x * x + 1;"
    plain, serial = (
        explained(spec_of(tmp_path, line, "float x = in[i];", "out[i] = x;")) for line in ("", tail)
    )
    assert serial["demands"][0]["part"] == "latency" and serial["estimate_ns"] > 10 * plain["estimate_ns"]


@pytest.mark.parametrize(
    ("pair", "kind"),
    [
        ("dot-product-too-few-groups/after", "few_work_groups"),
        ("laplacian-3d-tiny-groups/after", "small_work_groups"),
        ("filter-reserves-local-memory-for-longest-taps/after", "local_memory_use"),
        ("vote-counts-packed-out-of-private-array/before", "private_array"),
        ("checksum-table-in-constant-array/after", "divergent_constants"),
    ],
)
def test_the_largest_loss_is_named(pair, kind):
    assert explained(KERNELS / "model" / "fitting" / f"{pair}.json")["findings"][0]["kind"] == kind


def test_versus_names_the_bank_conflict_and_its_line_on_the_first_screen():
    screen = clgauge("explain", *TRANSPOSE, "--versus=SKEW=0", "--no-device").stdout.splitlines()[:8]
    assert "transpose.cl:17: a bank conflict in local memory, with 32 passes" in "\n".join(screen)


def test_a_device_adds_its_time_its_resources_and_a_race(tmp_path):
    clgauge("explain", *TRANSPOSE, "--set=w=256", "--versus=SKEW=0", "--out", tmp_path / "why.json")
    report = strict_json((tmp_path / "why.json").read_text(), "explain")
    facts = [one["on_device"] for one in report["explanations"]]
    assert [one["resources"]["local_bytes"] for one in facts] == [32 * 33 * 4, 32 * 32 * 4]
    assert all(one["measurement"]["verified"] for one in facts) and report["versus"]["race"]["change"] > -1


def test_no_device_is_needed_unless_one_is_named(tmp_path):
    nothing = {"OCL_ICD_VENDORS": str(tmp_path)}
    text = clgauge("explain", *TRANSPOSE, env=nothing).stdout
    assert "Estimate for NVIDIA H100" in text and "Measured" not in text
    clgauge("explain", *TRANSPOSE, "--device=gpu", env=nothing, status=3)


def test_the_report_shows_the_source_as_text(tmp_path):
    spec = spec_of(tmp_path, "out[i] = in[8 * i];  // <script>alert(1)</script>")
    clgauge("explain", spec, "--no-device", "--out", tmp_path / "why.json")
    clgauge("report", tmp_path / "why.json", "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "// &lt;script&gt;alert(1)" in page and "scattered access" in page


def test_a_tuning_records_each_trials_resources_and_its_winner_can_be_explained(tmp_path):
    words = [TRANSPOSE[0], "--set=w=128", "--set=TILE=16", "--set=ROWS=8"]
    tuning = tune(words[0], tmp_path / "tuned.json", *words[1:])
    sizes = {trial["parameters"]["SKEW"]: trial["resources"]["local_bytes"] for trial in tuning["trials"]}
    assert sizes == {0: 16 * 16 * 4, 1: 16 * 17 * 4}
    name = explained(*words, "--tuned", tmp_path / "tuned.json")["name"]
    assert name.endswith(f"SKEW={tuning['best']['parameters']['SKEW']}")
