"""The manual: its commands run, its samples are true, and its links lead somewhere."""

import gzip
import re
import shlex
import shutil
import subprocess

import pytest
from harness import BUILD, CLGAUGE, KERNELS, MPIRUN, QUICK, ROOT, clgauge
from simulator import HAS_SIMULATOR

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SUBCOMMANDS = [
    "run",
    "tune",
    "trace",
    "export",
    "compare",
    "ab",
    "devices",
    "report",
    "check",
    "explain",
    "lookup",
    "generate",
]
FEW_ROWS = "--benchmark_filter=fp32$|memory/read$"
BRIEFLY = ["--processes=1", "--benchmark_min_time=1x", "--benchmark_min_warmup_time=0"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands_in(text):
    return re.findall(r"^ *((?:clgauge|scripts/run|mpirun) .*)", text, re.M)


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    """The checkout's files, and small stand-ins for those that the manual supposes a reader to have."""
    folder = tmp_path_factory.mktemp("reader")
    for name in ("examples", "tests", "results"):
        (folder / name).symlink_to(ROOT / name)
    spec = (KERNELS / "saxpy.json").read_text().replace("[1021, 1048576]", "64")
    for place in (folder, folder / "old", folder / "new"):
        place.mkdir(exist_ok=True)
        (place / "saxpy.json").write_text(spec)
        shutil.copy(KERNELS / "saxpy.cl", place)
        (place / "bench").symlink_to(BUILD / "tests" / "plain_benchmark")
        (place / "clgauge").symlink_to(CLGAUGE)
    for name in ("transpose.json", "transpose.cl"):
        shutil.copy(ROOT / "examples" / "transpose" / name, folder)
    (folder / "gemm.json").write_text(spec)
    shutil.copy(KERNELS / "scale.cl", folder)
    (folder / "problem.json").write_text((KERNELS / "scale.t1.json").read_text().replace("[True, ", "["))
    (folder / "app").write_text(f'#!/bin/sh\nexec "{BUILD}/tests/unaware" image 8 1\n')
    (folder / "app").chmod(0o755)
    for side in ("old", "new"):
        shutil.copy(folder / "app", folder / side)

    clgauge(FEW_ROWS, *QUICK, "--out=device.json", cwd=folder)
    clgauge("tune", "gemm.json", "--budget=2", "--out=tuned.json", cwd=folder)
    (folder / "past-runs").mkdir()
    for copy in ("base", "new", "saxpy-run", "past-runs/1", "past-runs/2", "past-runs/3"):
        shutil.copy(folder / "device.json", folder / f"{copy}.json")
    for copy in ("FILE", "other-gpu.json"):
        shutil.copy(folder / "tuned.json", folder / copy)
    (folder / "cache.json.gz").write_bytes(gzip.compress((folder / "tuned.json").read_bytes()))
    return folder


def shortened(command):
    """With less to measure, and no more ranks or devices than the machine has."""
    command = re.sub(r" +#.*", "", command).replace("scripts/run ", "clgauge ")
    command = command.replace("mpirun -n 8 --bind-to none", shlex.join([*MPIRUN, "-n", "2"])).replace(
        "--devices 0,2", "--devices 0"
    )
    command = command.replace("--device gpu", "--device cpu").replace("working_set", "working_set/size:16KiB")
    assert "mpirun" not in command or "isolated" in command, "ranks must stay on this machine"
    words = shlex.split(command)
    subcommand = words[words.index("clgauge") + 1]
    if subcommand == "tune":
        return re.sub(r" --budget \S+", "", command).replace(" tune ", " tune --budget 1 ", 1)
    if subcommand == "check":
        return command + " --budget 1"
    if subcommand == "explain":
        return command + " --no-device"
    if subcommand == "ab":
        return re.sub(r" --budget \S+", "", command).replace(" ab ", " ab --budget 0.1s ")
    if subcommand in SUBCOMMANDS[1:] or subcommand == "--version":
        return command
    is_whole_suite = subcommand.startswith("--") and "filter" not in command
    return shlex.join([*words, *BRIEFLY, *[FEW_ROWS] * is_whole_suite])


def run_in_order(commands, readers_files, folder):
    shutil.copytree(readers_files, folder, symlinks=True, dirs_exist_ok=True)
    for command in commands:
        if command.startswith("mpirun") and not (BUILD / "clgauge-mpi").exists():
            continue
        if re.search(r" (check|explain|--simulate) ", command) and not HAS_SIMULATOR:
            continue
        script = f'PATH="{BUILD}:$PATH"; export POCL_MEMORY_LIMIT=1; {shortened(command)}'
        result = subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, text=True, timeout=300)
        may_find_a_regression = re.search(r" (compare|ab) ", command)
        assert result.returncode in ((0, 1) if may_find_a_regression else (0,)), script + result.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_a_pages_commands_run(page, readers_files, tmp_path):
    commands = commands_in("".join(blocks(page, "sh")))
    assert commands
    run_in_order(commands, readers_files, tmp_path)


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_the_examples_in_help_run(subcommand, readers_files, tmp_path):
    examples = commands_in(clgauge(subcommand, "--help").stdout.rpartition("\nExample")[2])
    assert examples
    in_manual = "".join(page.read_text() for page in PAGES)
    if any(example not in in_manual for example in examples):
        run_in_order(examples, readers_files, tmp_path)


def test_samples_that_need_no_device_are_exact():
    samples = [block.split("\n", 1) for page in PAGES for block in blocks(page, "console")]
    exact = [(command, output) for command, output in samples if re.search("compare|--dry-run", command)]
    assert len(exact) >= 2
    for command, output in exact:
        result = subprocess.run(
            [CLGAUGE, *shlex.split(command)[2:]], cwd=ROOT, capture_output=True, text=True
        )
        assert result.stdout == output


def test_the_librarys_example_is_the_one_that_is_built():
    assert blocks(ROOT / "docs" / "library.md", "cpp")[0] in (ROOT / "examples/saxpy/saxpy.cpp").read_text()


def test_links_lead_somewhere():
    pages = [*PAGES, *(ROOT / "docs" / "tutorials").iterdir()]
    for page in pages:
        for file, anchor in re.findall(r"\]\((?!https:)([^)# ]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
                assert anchor in anchors, (page, file, anchor)
    assert all(f"({page.relative_to(ROOT)})" in PAGES[0].read_text() for page in pages[1:])
