"""What docs/architecture.md promises: the order of the folders, and its three ways to extend clgauge."""

import re
import shutil
import sys

import pytest
from harness import ROOT, run

CHECK = [sys.executable, ROOT / "scripts" / "check_layering.py"]


@pytest.fixture
def sources(tmp_path):
    for folder in ("src", "bench", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path / "src" / "clgauge"


def faults_in(sources):
    return run(*CHECK, cwd=sources.parents[1], status=1).stderr.splitlines()


def test_the_sources_pass():
    assert run(*CHECK, cwd=ROOT).stderr == ""


@pytest.mark.parametrize(
    "folder, header",
    [
        ("core", '"clgauge/os/files.hpp"'),
        ("core", "<clgauge/os/files.hpp>"),
        ("core", '"../os/files.hpp"'),
        ("core", '"clgauge/clgauge.hpp"'),
        ("tune", '"clgauge/tune/persistence/journal.hpp"'),
        ("trace/layer", '"clgauge/opencl/session.hpp"'),
    ],
)
def test_an_include_from_above_is_named(sources, folder, header):
    (sources / folder / "new.cpp").write_text(f'#include "clgauge/core/error.hpp"\n#include {header}\n')
    assert faults_in(sources) == [
        f"src/clgauge/{folder}/new.cpp:2: {header[1:-1]} is not below {folder}/ in docs/architecture.md"
    ]


def test_the_table_has_every_folder_and_no_other(sources):
    (sources / "main").rename(sources / "start")
    assert faults_in(sources) == [
        "docs/architecture.md: remove the row of main/",
        "docs/architecture.md: add a row for start/",
    ]


@pytest.mark.parametrize("heading", ["A search strategy", "A benchmark", "An output format"])
def test_an_example_compiles_with_its_one_line(sources, heading):
    root = sources.parents[1]
    section = (root / "docs" / "architecture.md").read_text().split(f"### {heading}\n")[1]
    steps = r"Save it as\s`(.+?)`:\s+```cpp\n(.+?)```\s+Add the line `(.+?)` to the list `(\w+)` in `(.+?)`"
    file, code, line, macro, header = re.search(steps, section, re.S).groups()
    (root / file).write_text(code)
    header = (root if header.startswith("bench/") else sources) / header
    header.write_text(re.sub(f"#define {macro}.*\n", lambda start: f"{start[0]}{line}\n", header.read_text()))
    # The new function has a declaration only if the list has taken the line.
    flags = ["-std=c++20", "-fsyntax-only", "-Werror=missing-declarations", "-I.", "-Isrc"]
    assert run("c++", *flags, file, cwd=root).stderr == ""
