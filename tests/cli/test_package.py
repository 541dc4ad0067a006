"""The packages, and projects outside the tree that use ours."""

import os
import re
import shutil

import pytest
from harness import BUILD, ROOT, SANITIZED, build_project, clgauge, commit_everything, measure, run
from simulator import HAS_SIMULATOR, needs_simulator
from tracing import UNAWARE

pytestmark = pytest.mark.skipif(SANITIZED, reason="a plain project cannot link the sanitized library")


def pack(generator, folder):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    pack("TGZ", folder)
    (tarball,) = folder.glob("*.tar.gz")
    prefix = folder / "my préfix"
    prefix.mkdir()
    run("tar", "--extract", "--file", tarball, "--strip-components=1", cwd=prefix)
    return prefix


def build_and_run_example(project, *cmake_flags):
    build_project(project, *cmake_flags)
    return measure("--benchmark_filter=1048576", program=project / "build" / "saxpy").only


def test_a_project_builds_against_the_tarball(unpacked, tmp_path):
    project = shutil.copytree(unpacked / "share/doc/clgauge/examples/saxpy", tmp_path / "my project")
    assert len((project / "saxpy.cpp").read_text().splitlines()) <= 15
    assert build_and_run_example(project, f"-DCMAKE_PREFIX_PATH={unpacked}")["verified"]


def test_the_tarballs_program_runs_through_a_link(unpacked, tmp_path):
    program = tmp_path / "clgauge"
    program.symlink_to(unpacked / "bin/clgauge")
    assert measure("--benchmark_filter=launch/latency", program=program, cwd="/").only["verified"]
    assert re.search(r"spin +10 ", run(program, "trace", "--", UNAWARE, "spin", 10).stderr)


@needs_simulator
def test_the_program_finds_its_simulator_wherever_it_lies(unpacked, tmp_path):
    prefix = shutil.copytree(unpacked, tmp_path / "my: prefix")
    spec = ROOT / "examples" / "transpose" / "transpose.json"
    assert "no fault in all" in run(prefix / "bin/clgauge", "check", spec, "--set=w=64").stdout


def test_the_program_finds_its_layer_wherever_it_lies(unpacked, tmp_path):
    # A colon and a space each end an entry of LD_PRELOAD.
    prefix = shutil.copytree(unpacked, tmp_path / "my: prefix")
    trace = [prefix / "bin/clgauge", "trace"]
    for flags in ([], ["--preload"]):
        assert re.search(r"spin +10 ", run(*trace, *flags, "--", UNAWARE, "spin", 10).stderr)
    (layer,) = prefix.rglob("libclgauge_layer.so")
    exported = run("nm", "-D", "--defined-only", "-j", layer).stdout.split()
    assert exported == ["clDeinitLayer", "clGetLayerInfo", "clInitLayer", "clInitLayerWithProperties"]
    layer.unlink()
    assert "libclgauge_layer.so: is missing" in run(*trace, "--", "true", status=2).stderr


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="Debian's tools are not installed")
def test_the_debian_packages(tmp_path):
    def field(package, name):
        return run("dpkg-deb", "--field", package, name).stdout.strip()

    pack("DEB", tmp_path)
    (main,) = tmp_path.glob("clgauge_*.deb")
    version = field(main, "Version")
    assert clgauge("--version").stdout == f"clgauge {version}\n"
    for needed in (r"libc6 \(", r"libfmt\d", "libopencl1", "libbenchmark-dev", "opencl-clhpp-headers"):
        assert re.search(needed, field(main, "Depends"))
    assert "opencl-icd" in field(main, "Recommends")
    contents = run("dpkg-deb", "--contents", main).stdout
    assert "./usr/bin/clgauge\n" in contents and "./usr/lib/clgauge/libclgauge_layer.so\n" in contents
    assert "mpi" not in field(main, "Depends") and "clgauge-mpi" not in contents

    assert "oclgrind" not in field(main, "Depends") and "libclgauge_simulator" not in contents
    if HAS_SIMULATOR:
        (simulator,) = tmp_path.glob("clgauge-simulator_*.deb")
        assert "oclgrind" in field(simulator, "Depends")
        assert (
            "./usr/lib/clgauge/libclgauge_simulator.so\n" in run("dpkg-deb", "--contents", simulator).stdout
        )

    if (BUILD / "clgauge-mpi").exists():
        (mpi,) = tmp_path.glob("clgauge-mpi_*.deb")
        assert f"clgauge (= {version})" in field(mpi, "Depends") and re.search(
            r"lib\w*mpi", field(mpi, "Depends")
        )
        assert "./usr/bin/clgauge-mpi\n" in run("dpkg-deb", "--contents", mpi).stdout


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
    if os.environ.get("CLGAUGE_SLOW_TESTS"):
        assert build_and_run_example(project)["verified"]
        return
    # Building the library again takes minutes, and it is the user's file that needs the right settings.
    run("cmake", "-S", project, "-B", project / "build", "-G", "Ninja")
    run("cmake", "--build", project / "build", "--target", "CMakeFiles/saxpy.dir/saxpy.cpp.o")
    assert "libclgauge.a" in run("ninja", "-C", project / "build", "-t", "query", "saxpy").stdout
