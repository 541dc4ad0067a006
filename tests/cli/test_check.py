"""`clgauge check`: each kind of fault on its line, and nothing in correct kernels."""

import json
import re
import shutil

import pytest
from harness import CLGAUGE, ROOT, buffer, clgauge, run, strict_json, tune, write_spec
from simulator import needs_simulator

pytestmark = needs_simulator

HEAD = "kernel void k(global float* out, global const float* in, uint n) {\n"
HEAD += "  const uint i = get_global_id(0), l = get_local_id(0);\n"


def spec_of(folder, body, n=256, before="", access="out", **keys):
    arguments = [buffer("out", count="n", access=access), buffer("in", count="n", access="in")]
    arguments.append({"name": "n", "type": "uint", "value": "n"})
    keys = {"sizes": {"n": n}, "global": ["n"], "local": [64], "args": arguments} | keys
    return write_spec(folder, before + HEAD + body.replace("; ;", ";\n") + "\n}\n", **keys)


def checked(spec, *words, status=0):
    (check,) = strict_json(clgauge("check", spec, "--json", *words, status=status).stdout, "check")["checks"]
    return check


def marked_line(spec):
    lines = spec.with_suffix(".cl").read_text().splitlines()
    (number,) = [number for number, line in enumerate(lines, 1) if "/*!*/" in line]
    return number


# In each, "; ;" starts a new line, and /*!*/ marks the one to be named.
FAULTS = {
    "read past the end": ("out_of_bounds", r"reads in\[256\], and in has 256", "out[i] = in[i + 1]; /*!*/"),
    "read before the start": ("out_of_bounds", r"reads in\[-1\]", "out[i] = in[(int)i - 1]; /*!*/"),
    "write past the end": ("out_of_bounds", r"writes out\[256\]", "out[i + 1] = 1; /*!*/"),
    "unused read": ("out_of_bounds", "reads in", "/*!*/ float x = in[i + 1]; ; out[i] = 0;"),
    "vector": ("out_of_bounds", r"in\[256\]", "out[i] = vload4(0, in + i).x; /*!*/"),
    "local": ("out_of_bounds", r"writes t\[64\]", "local float t[64]; ; t[l + 1] = 1; /*!*/\nout[i] = 0;"),
    "private": ("out_of_bounds", r"reads p\[4\]", "float p[4] = {1, 2, 3, n}; ; out[i] = p[l % 5]; /*!*/"),
    "row": ("out_of_bounds", "index 8 in a dimension of 8", "local float t[99][8]; ; t[l][l % 9] = 1; /*!*/"),
    "atomic": ("out_of_bounds", "updates", "if (i == 0) atomic_xchg(out + n, 1.0f); /*!*/"),
    "no barrier": (
        "data_race",
        r"reads t\[\d+\], which work-item \d+ writes at .*k.cl:4. No barrier\(CLK_LOCAL",
        "local float t[64]; ; t[l] = in[i]; ; out[i] = t[63 - l]; /*!*/",
    ),
    "within a warp": (
        "data_race",
        "No barrier",
        "local float t[64]; ; t[l] = in[i]; ; out[i] = t[l ^ 1]; /*!*/",
    ),
    "wrong fence": (
        "data_race",
        "CLK_GLOBAL_MEM_FENCE",
        "out[i] = in[i]; ; barrier(CLK_LOCAL_MEM_FENCE); ; float x = out[i ^ 1]; /*!*/",
    ),
    "between groups": ("data_race", "different work-groups", "if (l == 0) out[0] = in[i]; /*!*/"),
    "variable": (
        "uninitialized_value",
        r"sum was never given a value, and work-item 0 writes it out at .*k.cl:5",
        "float sum; ; for (int k = 0; k < 4; ++k) sum += in[i]; /*!*/\nout[i] = sum;",
    ),
    "on one path": ("uninitialized_value", "v was", "float v; ; if (l > 0) v = 1; ; out[i] = v; /*!*/"),
    "in a later round": (
        "uninitialized_value",
        "v was",
        "for (int k = 0; k < 2; ++k) {\nfloat v; ; if (k == 0) v = 1; ; out[i] = v; /*!*/\n}",
    ),
    "element": ("uninitialized_value", "v.s1 was", "float2 v; ; v.x = 1; ; out[i] = v.y; /*!*/"),
    "condition": ("uninitialized_value", "branches on it", "int c[2]; ; if (c[l % 2]) out[i] = 1; /*!*/"),
    "index": ("uninitialized_value", "makes an address", "int j; ; out[i] = in[j]; /*!*/"),
    "half a tile": (
        "uninitialized_value",
        r"t\[32\] was never",
        "local float t[64]; ; if (l < 32) t[l] = 1; ; barrier(CLK_LOCAL_MEM_FENCE); ; out[i] = t[l]; /*!*/",
    ),
    "output": ("uninitialized_value", r"out\[0\] was never", "out[i] += in[i]; /*!*/"),
    "conditional barrier": (
        "divergent_barrier",
        "only 10 of the 64",
        "if (l < 10)\nbarrier(CLK_LOCAL_MEM_FENCE); /*!*/\nout[i] = 0;",
    ),
    "early return": (
        "divergent_barrier",
        "only 61 of the 64",
        "if (i >= n - 3) return; ; barrier(CLK_LOCAL_MEM_FENCE); /*!*/\nout[i] = 0;",
    ),
    "misaligned": (
        "invalid_operation",
        "not aligned",
        "out[i] = ((global const float4*)(in + 1))[0].x; /*!*/",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_reported_once_on_its_line(name, tmp_path):
    kind, words, body = FAULTS[name]
    spec = spec_of(tmp_path, body)
    (fault,) = checked(spec, status=1)["faults"]
    assert (fault["kind"], fault["place"]) == (
        kind,
        {"file": str(tmp_path / "k.cl"), "line": marked_line(spec)},
    )
    assert re.search(words, fault["message"])


CORRECT = {
    "reduction": """local float t[64]; t[l] = in[i];
        for (uint w = 32; w > 0; w /= 2) { barrier(CLK_LOCAL_MEM_FENCE); if (l < w) t[l] += t[l + w]; }
        if (l == 0) out[i] = t[0];""",
    "all write one value": "out[0] = 1;",
    "neighbouring bytes": "((global uchar*)out)[i] = l;",
    "unset but not chosen": """local float t[64]; float x = t[l];
        out[i] = select(1.0f, x, l > 99) + (l > 99 ? x : 0);""",
    "vector built by parts": "float4 v; v.x = 1; v.yz = in[i]; out[i] = v.x + v.z;",
    "three elements": "local float3 t[64]; t[l] = in[i]; float3 v = t[l]; out[i] = dot(v, v);",
    "padding": "struct { char c; float f; } a, b; a.c = 1; a.f = 2; b = a; out[i] = b.f + b.c;",
    "one past the end": "float p[4] = {1, 2, 3, n}; float* end = &p[4]; out[i] = end[-1];",
    "other lanes": """local float4 t[64]; t[l] = 1; barrier(CLK_LOCAL_MEM_FENCE);
        t[l].w = t[(l + 1) % 64].x; out[i] = 0;""",
    "word built by parts": "uint w; w = (w & 0xff00) | l; w = (w & 0xff) | 256; out[i] = w;",
    "rotation": "uint x = i * 77; out[i] = (x << 11) | (x >> 21);",
    "clamped vector": "int2 at = clamp((int2)(i - 9, i + 9), 0, 255); out[i] = in[at.x] + in[at.y];",
    "asynchronous copy": """local float t[64];
        event_t e = async_work_group_copy(t, in + i - l, 64, 0); wait_group_events(1, &e);
        out[i] = t[63 - l];""",
}


@pytest.mark.parametrize("name", CORRECT)
def test_correct_code_passes(name, tmp_path):
    check = checked(spec_of(tmp_path, CORRECT[name]))
    assert check["faults"] == [] and check["coverage"]["whole"]


def test_a_loop_around_compare_and_exchange_is_no_race(tmp_path):
    body = """volatile global uint* sum = (volatile global uint*)out; uint old;
        do old = *sum; while (atomic_cmpxchg(sum, old, as_uint(as_float(old) + in[i])) != old);"""
    assert checked(spec_of(tmp_path, body, access="inout"))["faults"] == []


@pytest.mark.parametrize("spec", sorted((ROOT / "examples").glob("*/*.json")), ids=lambda spec: spec.stem)
def test_the_examples_have_no_fault(spec):
    assert checked(spec, "--budget=3")["faults"] == []


def test_a_sample_finds_a_fault_at_the_edge_of_a_large_launch_and_says_what_it_covered(tmp_path):
    spec = spec_of(tmp_path, "out[i] = in[i + 1];", n=2**22)
    text = clgauge("check", spec, "--budget=1", status=1).stdout
    assert f"{tmp_path}/k.cl:3: out of bounds: work-item 4194303 reads in[4194304]" in text
    assert re.search(r"1 fault in \d+ of 65536 work-groups \([\d.]+%\)", text) and "--budget" in text


def test_the_last_round_of_a_long_loop_is_reached(tmp_path):
    body = "float s = 0;\nfor (uint k = 0; k <= n; ++k) s += in[k];\nout[i] = s;"
    check = checked(spec_of(tmp_path, body, n=2**20), "--budget=1", status=1)
    assert check["coverage"]["skipped_rounds"] and "in[1048576]" in check["faults"][0]["message"]


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("float s; for (uint k = 0; k < n; ++k) s += in[k]; out[i] = s;", "uninitialized_value"),
        ("float s[2]; for (uint k = 0; k < n; ++k) s[k % 2] += in[k]; out[i] = s[0];", "uninitialized_value"),
        (
            "float s = 0; for (uint k = 0; k < n; ++k) s += in[k]; if (s < 0) s = 0; out[i + 1] = s;",
            "out_of_bounds",
        ),
        ("float s; for (uint k = 0; k < n; ++k) if (k == n / 7) s = in[k]; out[i] = s;", None),
        ("uint j = n; for (uint k = 0; k < n; ++k) if (k == n / 7) j = k; out[i] = in[j];", None),
    ],
)
def test_rounds_that_are_left_out_neither_hide_a_fault_nor_make_one(body, kind, tmp_path):
    check = checked(spec_of(tmp_path, body, n=2**20), "--budget=1", status=int(bool(kind)))
    assert check["coverage"]["skipped_rounds"] and [one["kind"] for one in check["faults"]] == [kind] * bool(
        kind
    )


def test_a_function_that_the_simulator_lacks_is_named(tmp_path):
    spec = spec_of(tmp_path, "out[i] = elsewhere();", before="float elsewhere(void);\n")
    assert re.search("no function elsewhere, which .*k.cl:4 calls", clgauge("check", spec, status=2).stderr)


def test_an_endless_loop_is_stopped_and_said_to_be(tmp_path):
    spec = spec_of(tmp_path, "float x = in[i]; while (x == x) x *= 0.5f; out[i] = x;")
    assert "did not end" in clgauge("check", spec, "--budget=1", status=2).stderr


def job_of(folder, n, first):
    source = f"""kernel void index(global uint* at, uint n) {{ uint i = get_global_id(0); {first} }}
        kernel void gather(global float* out, global const float* in, global const uint* at, uint n) {{
          out[get_global_id(0)] = in[at[n - 1 - get_global_id(0) * 7 % n] - 1];
        }}"""
    size = {"type": "uint", "value": n}
    buffers = {name: {"type": "float", "count": n, "access": name} for name in ("in", "out")}
    buffers["at"] = {"type": "uint", "count": n, "access": "scratch"}
    steps = [
        {"kernel": "index", "args": ["at", size]},
        {"kernel": "gather", "args": ["out", "in", "at", size]},
    ]
    (folder / "k.cl").write_text(source)
    spec = {"source": "k.cl", "buffers": buffers, "steps": [step | {"global": [n]} for step in steps]}
    (folder / "k.json").write_text(json.dumps(spec))
    return folder / "k.json"


def test_a_step_that_reads_what_an_earlier_one_left_unwritten_is_a_fault(tmp_path):
    (fault,) = checked(job_of(tmp_path, 512, "if (i > 0) at[i] = i + 1;"), status=1)["faults"]
    assert "at[0] was never" in fault["message"]


def test_what_the_sample_left_out_of_an_earlier_step_is_no_fault(tmp_path):
    check = checked(job_of(tmp_path, 2**20, "at[i] = i + 1;"), "--budget=1")
    assert check["faults"] == [] and check["coverage"]["met_unknown_values"]


def test_a_fault_in_a_header_is_named_there_as_the_file_was_saved(tmp_path):
    folder = tmp_path / "mes noyaux é"
    spec = spec_of(folder, "out[i] = next(in, i);", before='#include "parts.h"\n')
    header = "\ufeff// é\r\n\r\nfloat next(global const float* p, uint i) {\r\n  return p[i + 1];\r\n}\r\n"
    (folder / "parts.h").write_text(header, newline="")
    assert "mes noyaux é/parts.h:4: out of bounds" in clgauge("check", spec, status=1).stdout


def test_a_bare_kernel_needs_no_device(tmp_path):
    source = spec_of(tmp_path, "out[i] = in[i];").with_suffix(".cl")
    words = ["check", source, "--global=n", "--set=n=1000", "--local=64", "--pad"]
    text = clgauge(*words, status=1, env={"OCL_ICD_VENDORS": str(tmp_path)}).stdout
    assert "k.cl:3: out of bounds" in text


def test_a_kernel_that_does_not_build_is_bad_input_and_no_pass(tmp_path):
    result = clgauge("check", spec_of(tmp_path, "out[i] = missing;"), status=2)
    assert "k.cl:3" in result.stderr and "not checked" in result.stdout


def test_the_report_shows_the_faults_as_text(tmp_path):
    spec = spec_of(tmp_path / "<b>", "out[i] = in[i + 1];")
    clgauge("check", spec, "--out", tmp_path / "check.json", status=1)
    clgauge("report", tmp_path / "check.json", "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "reads in[256]" in page and "&lt;b&gt;" in page and "<b>/" not in page


@pytest.mark.parametrize(
    "words", [["check"], ["explain"], ["ab", "--simulate", "k.json"], ["tune", "--check"]]
)
def test_without_the_module_a_command_says_what_to_install(words, tmp_path):
    spec_of(tmp_path, "out[i] = 0;")
    program = shutil.copy(CLGAUGE, tmp_path / "bin-clgauge")
    assert "liboclgrind-dev" in run(program, *words, "k.json", status=3, cwd=tmp_path).stderr


def test_a_finalist_with_a_fault_cannot_win(tmp_path):
    # The stray read changes no result, and spares the work.
    body = "float x = in[i + FAST], s = 0;\nfor (int k = 0; k < 3000 * (1 - FAST); ++k) s = s * 0.5f + x;"
    body += "\nout[i] = s > 1e30f ? s : in[i];"
    spec = spec_of(tmp_path, body, parameters={"FAST": [0, 1]})
    tuning = tune(spec, tmp_path / "tuned.json", "--check")
    assert tuning["best"]["parameters"] == {"FAST": 0}
    (rejected,) = [trial for trial in tuning["trials"] if trial["parameters"]["FAST"]]
    assert rejected["status"] == "out_of_bounds" and "k.cl:3: out of bounds" in rejected["message"]
