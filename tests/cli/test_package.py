"""Projects outside the tree that use ours."""

import shutil

import pytest
from harness import BUILD, ROOT, SANITIZED, commit_everything, measure, run

pytestmark = pytest.mark.skipif(SANITIZED, reason="a plain project cannot link the sanitized library")


def build_and_run_example(project, *cmake_flags):
    run("cmake", "-S", project, "-B", project / "build", "-G", "Ninja", *cmake_flags)
    run("cmake", "--build", project / "build", "--parallel", "2")
    return measure("--benchmark_filter=1048576", program=project / "build" / "saxpy").only


def test_the_installed_package(tmp_path):
    prefix = tmp_path / "prefix"
    run("cmake", "--install", BUILD, "--prefix", prefix)
    project = shutil.copytree(ROOT / "examples" / "saxpy", tmp_path / "my project")
    assert len((project / "saxpy.cpp").read_text().splitlines()) <= 15
    assert build_and_run_example(project, f"-DCMAKE_PREFIX_PATH={prefix}")["verified"]
    assert measure("--benchmark_filter=latency", program=prefix / "bin" / "clgauge", cwd="/").only["verified"]


def test_fetch_content_from_a_git_url(tmp_path):
    origin = tmp_path / "origin"
    for folder in ("cmake", "src"):
        shutil.copytree(ROOT / folder, origin / folder)
    shutil.copy(ROOT / "CMakeLists.txt", origin)
    commit_everything(origin)

    project = shutil.copytree(ROOT / "examples" / "saxpy", tmp_path / "project")
    fetch = f"""include(FetchContent)
FetchContent_Declare(clgauge GIT_REPOSITORY {origin.as_uri()} GIT_TAG main)
FetchContent_MakeAvailable(clgauge)"""
    lists = project / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("find_package(clgauge REQUIRED)", fetch))
    assert build_and_run_example(project)["verified"]
