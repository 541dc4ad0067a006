"""The recipes for Debian's CLBlast, and the export for it."""

import json
import sys
from pathlib import Path
from typing import Any

import pytest
from harness import KERNELS, clgauge, run, strict_json
from tracing import Trace, foreign

pytestmark = foreign
BLAS = [sys.executable, Path(__file__).with_name("blas_subject.py")]
# CLBlast would take another kernel for matrices this small.
GEMM = [*BLAS, "Sgemm", 128, 64, 256, "--set", "GemmRoutine", "XGEMM_MIN_INDIRECT_SIZE=0"]


def tune_program(folder: Path, budget: int, *command: object) -> dict[str, Any]:
    report = clgauge("tune", "--out", "tuned.json", "--budget", budget, "--", *command, cwd=folder).stdout
    assert "does not fit" not in report and "does not describe" not in report
    tunings = strict_json((folder / "tuned.json").read_text(), "tune")["tunings"]
    for tuning in tunings:
        assert tuning["in_program"]["recipe"].startswith("clblast-") and tuning["baseline_is_given"]
        assert all(trial["status"] == "ok" for trial in tuning["trials"]), tuning["trials"]
    assert tunings[0]["baseline"]["verified"]
    return {tuning["kernel"]: tuning for tuning in tunings}


@pytest.fixture(scope="module")
def tuned_gemm(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("gemm")
    assert {"Xgemm", "TransposePadMatrix"} <= set(tune_program(folder, 3, *GEMM))
    return folder


def test_gemm_gives_the_same_bits_with_another_vector_width(tuned_gemm: Path, tmp_path: Path) -> None:
    document = json.loads((tuned_gemm / "tuned.json").read_text())
    (tuning,) = document["tunings"] = [one for one in document["tunings"] if one["kernel"] == "Xgemm"]
    own = tuning["baseline"]["parameters"]
    spec = tuned_gemm / tuning["spec"]["source"]
    other = [f"--set={name}={1 if name.startswith('VW') else value}" for name, value in own.items()]
    clgauge("tune", spec.with_suffix(".json"), *other, "--out", tmp_path / "narrow.json")
    trials = json.loads((tmp_path / "narrow.json").read_text())["tunings"][0]["trials"]
    assert tuning["sizes"]["c_offset"] > 0 and own["VWM"] > 1
    assert {trial["parameters"]["VWM"]: trial["verified"] for trial in trials} == {1: True, own["VWM"]: True}
    assert Trace(tuned_gemm, *GEMM, flags=["--apply", "tuned.json"]).stdout == run(*GEMM).stdout


def test_gemv_has_a_recipe(tmp_path: Path) -> None:
    assert list(tune_program(tmp_path, 2, *BLAS, "Dgemv", 100, 1, 70)) == ["Xgemv"]


def test_clblast_takes_what_export_writes(tuned_gemm: Path, tmp_path: Path) -> None:
    clgauge("export", tuned_gemm / "tuned.json", "--format", "clblast", "--out", tmp_path)
    results = strict_json((tmp_path / "clblast_xgemm_2_32.json").read_text())
    facts = [results[key] for key in ("precision", "best_kernel", "arg_m", "arg_n", "arg_k", "arg_alpha")]
    assert facts == ["32", "Xgemm", "128", "64", "256", "1.00"]
    assert results["clblast_device_type"] == "CPU" and not results["clblast_device_name"].startswith(
        "pthread-"
    )
    best = results["results"][0]
    assert results["best_parameters"] == " ".join(
        f"{name}={value}" for name, value in best["parameters"].items()
    )
    assert best["time"] == pytest.approx(float(results["best_time"]), abs=1e-6)
    assert run(*GEMM, "--set", "Xgemm", results["best_parameters"]).stdout == run(*GEMM).stdout


def test_export_refuses_a_file_with_no_kernel_of_clblast(tmp_path: Path) -> None:
    clgauge("tune", KERNELS / "saxpy.json", "--set=n=64", "--budget=1", "--out", tmp_path / "tuned.json")
    error = clgauge("export", tmp_path / "tuned.json", "--format", "clblast", status=2).stderr
    assert "has no winner for one of CLBlast's" in error
