"""The GitHub Action and the GitLab template: their own steps, on a small repository."""

import json
import os
import re
import shutil
import subprocess

import pytest
import yaml
from harness import BUILD, CLGAUGE, ROOT, buffer, commit_everything, run, write_spec
from runs import Verdicts
from simulator import needs_simulator

IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
SUITE = "bench é $(touch hacked)"
KERNEL = """kernel void k(global float* out, global const float* in) {
  float x = in[get_global_id(0)];
  for (int i = 0; i < 200; ++i) x = x * .5f + .25f;  // It settles on 0.5.
  out[get_global_id(0)] = x + in[get_global_id(0)];
}"""
CHANGES = {
    "clean": KERNEL + " // A comment.",
    "slower": KERNEL.replace("200", "25000"),
    "differs": KERNEL.replace("x + in", "x - in"),
}
CHANGES["slower on a device"] = "#ifdef __SPIR64__\n#error\n#endif\n" + CHANGES["slower"]
# The machine may be busy, and the regression is more than tenfold.
THRESHOLD = "300%"


def git(folder, *words):
    return run("git", *IDENTITY, *words, cwd=folder).stdout.strip()


class Project:
    """A pull request of two commits, of which the first changes only the kernel. Main has moved on since."""

    def __init__(self, folder, change):
        self.folder, self.origin = folder, folder / "origin"
        arguments = [buffer("out", count=4096, access="out"), buffer("in", count=4096, access="in")]
        write_spec(self.origin / SUITE, KERNEL, args=arguments, **{"global": [4096]})
        shutil.copy(self.origin / SUITE / "k.cl", self.origin)
        commit_everything(self.origin)
        self.merge_base = git(self.origin, "rev-parse", "HEAD")
        git(self.origin, "checkout", "-b", "change")
        for file in (f"{SUITE}/k.cl", "k.cl"):
            (self.origin / file).write_text(CHANGES[change])
        git(self.origin, "commit", "-am", "Change the kernel")
        git(self.origin, "commit", "--allow-empty", "-m", "Change nothing")
        self.head = git(self.origin, "rev-parse", "HEAD")
        git(self.origin, "checkout", "main")
        git(self.origin, "commit", "--allow-empty", "-m", "Move on")
        self.target = git(self.origin, "rev-parse", "HEAD")
        git(self.origin, "checkout", "-b", "merged")
        git(self.origin, "merge", "--no-ff", "-m", "Merge", "change")

    def check_out(self, branch):
        """As the services do, with no history."""
        git(self.folder, "clone", "--depth=1", "--branch", branch, self.origin.as_uri(), "work space")
        return self.folder / "work space"


def run_script(words, folder, environment):
    return subprocess.run(
        words, cwd=folder, env=os.environ | environment, capture_output=True, text=True, timeout=1800
    )


def on_github(project, workspace, action=ROOT, **inputs):
    """The job's result, with its `summary` and the folder of its `report`."""
    definition = yaml.safe_load((ROOT / "action.yml").read_text())
    inputs = {"benchmarks": SUITE, "program": str(CLGAUGE), "threshold": THRESHOLD} | inputs
    values = {
        f"inputs.{name}": inputs.pop(name, one.get("default")) for name, one in definition["inputs"].items()
    }
    values["github.event.pull_request.head.sha"] = project.head
    assert not inputs
    (temporary := project.folder / "runner").mkdir(exist_ok=True)
    (summary := temporary / "summary").write_text("")
    runner = {"GITHUB_ACTION_PATH": action, "RUNNER_TEMP": temporary, "GITHUB_STEP_SUMMARY": summary}
    runner["GITHUB_OUTPUT"] = outputs = temporary / "outputs"
    for step in definition["runs"]["steps"]:
        if "uses" in step or ("if" in step and values["inputs.program"]):
            assert step["if"] == "inputs.program == ''"
            continue
        assert "${{" not in step["run"] and step["shell"] == "bash"
        given = {name: values[text.strip("${ }")] for name, text in step.get("env", {}).items()}
        result = run_script(["bash", "-eo", "pipefail", "-c", step["run"]], workspace, runner | given)
    result.summary = summary.read_text()
    result.report = project.folder / re.findall("report=(.*)", outputs.read_text())[-1]
    return result


def on_gitlab(project, workspace, event, job=1, **variables):
    """The job's result, with the folder of its `report` and the file of its `junit`."""
    tool = project.folder / "clgauge"
    if not tool.exists():
        shutil.copytree(ROOT / "scripts", tool / "scripts")
        commit_everything(tool)
    template = yaml.safe_load((ROOT / "scripts" / "ci" / "gitlab.yml").read_text())[".clgauge"]
    given = {"REPOSITORY": tool.as_uri(), "BENCHMARKS": SUITE, "PROGRAM": CLGAUGE, "THRESHOLD": THRESHOLD}
    environment = template["variables"] | {
        f"CLGAUGE_GATE_{name}": text for name, text in (given | variables).items()
    }
    environment |= {"CI_JOB_ID": str(job), "CI_MERGE_REQUEST_EVENT_TYPE": event}
    environment["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = project.merge_base
    result = run_script(
        ["bash", "-eo", "pipefail", "-c", "\n".join(template["script"])], workspace, environment
    )
    (report,), junit = template["artifacts"]["paths"], template["artifacts"]["reports"]["junit"]
    result.report, result.junit = (
        workspace / path.replace("$CI_JOB_ID", str(job)) for path in (report, junit)
    )
    return result


def only_row(result, status):
    assert result.returncode == status, result.stdout + result.stderr
    return Verdicts((result.report / "comparison.json").read_text()).only


@pytest.mark.parametrize(("change", "status"), [("clean", 0), ("slower", 1), ("differs", 1)])
def test_the_action_compares_the_merge_with_its_first_parent(tmp_path, change, status):
    project = Project(tmp_path, change)
    result = on_github(project, workspace := project.check_out("merged"))
    row = only_row(result, status)
    assert (row["verdict"] == "slower", bool(row["differs"])) == (change == "slower", change == "differs")
    assert f"with {project.target}" in result.stdout
    assert (
        result.summary == (result.report / "comparison.md").read_text() and "<code>k</code>" in result.summary
    )
    assert (
        git(workspace, "status", "--porcelain") == ""
        and len(git(workspace, "worktree", "list").splitlines()) == 1
    )


@pytest.mark.parametrize(
    ("change", "status", "event"),
    [("clean", 0, "merged_result"), ("slower", 1, "merged_result"), ("slower", 1, "detached")],
)
def test_the_template_compares_the_whole_merge_request(tmp_path, change, status, event):
    project = Project(tmp_path, change)
    result = on_gitlab(project, project.check_out("change" if event == "detached" else "merged"), event)
    assert (only_row(result, status)["verdict"] == "slower") == (change == "slower")
    assert f"with {project.merge_base if event == 'detached' else project.target}" in result.stderr
    assert ("<failure" in result.junit.read_text()) == (change == "slower")


@needs_simulator
@pytest.mark.parametrize(
    ("change", "inputs", "is_estimate"),
    [("slower", {}, True), ("slower", {"simulate": "false"}, False), ("slower on a device", {}, False)],
)
def test_without_a_gpu_specs_are_simulated_where_they_can_be(tmp_path, change, inputs, is_estimate):
    project = Project(tmp_path, change)
    result = on_github(project, project.check_out("merged"), **inputs)
    assert only_row(result, 1)["verdict"] == "slower"
    assert ("are estimates" in result.summary and "not estimated" not in result.summary) == is_estimate


def test_each_commits_program_reads_that_commits_kernel(tmp_path):
    project = Project(tmp_path, "slower")
    build = f'mkdir build\nln -s "{BUILD}/tests/one_kernel" build/bench'
    result = on_gitlab(
        project, project.check_out("merged"), "merged_result", BUILD=build, BENCHMARKS="build/bench"
    )
    assert only_row(result, 1)["verdict"] == "slower"


def test_a_job_that_compares_nothing_shows_no_earlier_table(tmp_path):
    project = Project(tmp_path, "clean")
    workspace = project.check_out("merged")
    only_row(on_github(project, workspace, budget="1ms"), 0)
    only_row(on_gitlab(project, workspace, "merged_result", BUDGET="1ms"), 0)
    on_hub = on_github(project, workspace, build="false; true")
    on_lab = on_gitlab(project, workspace, "merged_result", job=2, BUILD="false; true")
    for result in (on_hub, on_lab):
        assert result.returncode == 2 and "the build of commit" in result.stdout + result.stderr
        assert [file.name for file in result.report.iterdir()] == ["comparison.md"]
    assert on_hub.summary == "clgauge compared nothing. The job's log says why.\n"


@pytest.mark.parametrize(
    "name",
    [
        "benchmarks",
        "device",
        "threshold",
        "budget",
        "fail-on",
        "tuned",
        "arguments",
        "base",
        "program",
        "simulate",
    ],
)
def test_inputs_stay_text(tmp_path, name):
    project = Project(tmp_path, "clean")
    text = f"--a \"; touch {tmp_path}/hacked; '$(touch {tmp_path}/hacked)' `touch {tmp_path}/hacked` *"
    result = on_github(project, project.check_out("merged"), **{name: text})
    assert result.returncode in (2, 3) and "--a" in result.stdout, result.stdout
    assert not list(tmp_path.rglob("hacked"))


def test_a_checkout_that_would_hide_part_of_the_change_is_refused(tmp_path):
    project = Project(tmp_path, "slower")
    workspace = project.check_out("change")
    assert "not the pull request's merge commit" in on_github(project, workspace).stdout
    assert "no change could show" in on_github(project, workspace, base="HEAD").stdout
    assert (
        only_row(on_github(project, workspace, base="main", arguments="--seed\r\n 7\n"), 1)["verdict"]
        == "slower"
    )


def test_the_action_works_in_a_container_whose_user_does_not_own_the_workspace(tmp_path, monkeypatch):
    project = Project(tmp_path, "differs")
    workspace = project.check_out("merged")
    git(workspace, "fetch", "--unshallow")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert only_row(on_github(project, workspace, budget="1ms"), 1)["differs"]


def test_a_submodule_that_cannot_be_fetched_is_no_regression(tmp_path):
    project = Project(tmp_path, "clean")
    workspace = project.check_out("merged")
    (workspace / ".gitmodules").write_text(f'[submodule "x"]\npath = x\nurl = {tmp_path}/absent\n')
    git(workspace, "add", ".gitmodules")
    git(workspace, "update-index", "--add", "--cacheinfo", f"160000,{project.head},x")
    git(workspace, "commit", "-m", "Add a submodule")
    result = on_github(project, workspace, base="HEAD~")
    assert result.returncode == 2 and "the submodules of commit" in result.stdout


def test_a_cached_build_is_used_until_the_code_changes(tmp_path):
    project = Project(tmp_path, "clean")
    workspace, action = project.check_out("merged"), tmp_path / "action"
    shutil.copytree(ROOT / "scripts", action / "scripts")
    for folder in ("bench", "cmake", "kernels", "results", "src"):
        (action / folder).mkdir()
    # A stand-in for clgauge's own build, which takes minutes.
    (action / "CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.25)
project(clgauge NONE)
install(PROGRAMS {json.dumps(str(CLGAUGE))} DESTINATION bin)"""
    )
    for code, builds in [("first", True), ("first", False), ("second", True)]:
        (action / "src" / "main.cpp").write_text(code)
        result = on_github(project, workspace, action, program="", budget="1ms")
        only_row(result, 0)
        assert ("Building clgauge" in result.stdout) == builds


@pytest.mark.skipif("CLGAUGE_SLOW_TESTS" not in os.environ, reason="a whole build; set CLGAUGE_SLOW_TESTS=1")
def test_the_action_builds_clgauge_and_a_program_against_it(tmp_path):
    project = Project(tmp_path, "slower")
    build = f"""cp "{ROOT}/examples/saxpy/CMakeLists.txt" .
cp "{ROOT}/tests/programs/one_kernel.cpp" saxpy.cpp
cmake -B build && cmake --build build"""
    result = on_github(
        project, project.check_out("merged"), program="", build=build, benchmarks="build/saxpy"
    )
    assert only_row(result, 1)["verdict"] == "slower"


def test_the_manuals_recipes_use_inputs_that_exist():
    text = (ROOT / "docs" / "recipes.md").read_text()
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    workflow, steps, pipeline = map(yaml.safe_load, re.findall(r"^```yaml\n(.*?)^```", text, re.M | re.S))
    for step in (workflow["jobs"]["benchmarks"]["steps"][-1], steps[0]):
        assert step["with"].keys() <= inputs.keys()
    scripts = "".join(file.read_text() for file in (ROOT / "scripts" / "ci").iterdir())
    assert all(name in scripts for name in pipeline["benchmarks"]["variables"])
    assert all(f"`{name}`" in text for name in inputs)
