"""A function for each of the program's commands."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clgauge.errors import Error
from clgauge.program import INTERRUPTED, flags, run_program
from clgauge.results import Comparison, Device, Json, Result, RunResult
from clgauge.simulated import CheckResult, Explanation
from clgauge.spec import Description, Source, spec_words
from clgauge.tunings import TuneResult

if TYPE_CHECKING:
    from typing_extensions import Unpack

File = str | os.PathLike[str]
Selector = int | str | Device | None


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="clgauge-") as folder:
        yield Path(folder)


def _selector(device: Selector) -> int | str | None:
    return device.index if isinstance(device, Device) else device


def _file_of(value: Result | File | None, path: Path) -> str | None:
    if isinstance(value, Result):
        value.save(path)
        return str(path)
    return None if value is None else os.path.join(".", value)


def _run_for_file(words: Sequence[object], out: Path, progress: bool | None) -> tuple[Json, str]:
    before = out.stat().st_mtime_ns if out.exists() else None
    finished = run_program([*words, f"--out={out}"], progress, may_fail=True)
    if out.exists() and (finished.status == 0 or out.stat().st_mtime_ns != before):
        return json.loads(out.read_text(encoding="utf-8")), finished.output
    raise (
        KeyboardInterrupt
        if finished.status == INTERRUPTED
        else Error(finished.error or finished.output.strip())
    )


def devices() -> list[Device]:
    return [Device.from_json(one) for one in json.loads(run_program(["devices", "--json"]).output)["devices"]]


def profile(
    *,
    device: Selector = None,
    full: bool = False,
    filter: str | None = None,
    processes: int | None = None,
    progress: bool | None = None,
) -> RunResult:
    """Measures the device itself. `filter` is a regular expression for the rows' names."""
    words = ["run", *flags(device=_selector(device), full=full, processes=processes)]
    with _scratch() as folder:
        return RunResult(
            *_run_for_file(
                [*words, *[f"--benchmark_filter={filter}"] * (filter is not None)],
                folder / "run.json",
                progress,
            )
        )


def run(
    source: Source,
    *,
    device: Selector = None,
    tuned: TuneResult | File | None = None,
    profile: RunResult | File | None = None,
    processes: int | None = None,
    timeout: float | None = None,
    progress: bool | None = None,
    **kernel: "Unpack[Description]",
) -> RunResult:
    """Verifies and times a kernel. `source` is its text, its file, or a spec's file."""
    chosen = flags(device=_selector(device))
    with _scratch() as folder:
        words = spec_words(source, kernel, folder, ["run", *chosen]) + chosen
        words += flags(
            tuned=_file_of(tuned, folder / "tuned.json"), profile=_file_of(profile, folder / "profile.json")
        )
        return RunResult(
            *_run_for_file(
                ["run", *words, *flags(processes=processes, timeout=timeout)], folder / "run.json", progress
            )
        )


def tune(
    source: Source,
    *,
    device: Selector = None,
    budget: int | str | None = None,
    strategy: str | None = None,
    seed: int | None = None,
    objective: str | None = None,
    check: bool = False,
    out: File | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: bool | None = None,
    **kernel: "Unpack[Description]",
) -> TuneResult:
    """Finds the fastest correct parameters and local size. `budget` is a number of candidates, or a time
    such as "30s". After Ctrl-C it returns what it has. With `out`, the same call later carries on."""
    chosen = flags(device=_selector(device))
    options = flags(
        budget=budget,
        strategy=strategy,
        seed=seed,
        objective=objective,
        check=check,
        jobs=jobs,
        timeout=timeout,
    )
    with _scratch() as scratch:
        file = scratch / "tuned.json" if out is None else Path(out).absolute()
        # A tune file tells kernels apart by their files, so those must not move from one call to the next.
        folder = scratch if out is None else file.with_name(file.name + ".inputs")
        words = spec_words(source, kernel, folder, ["run", *chosen])
        document, text = _run_for_file(["tune", *words, *chosen, *options], file, progress)
    return TuneResult(document, text)


def load_tuning(file: File) -> TuneResult:
    """Reads a file of tune(out=...) or of `clgauge tune --out`."""
    # The program knows what is wrong with a file that is none.
    run_program(["export", os.path.join(".", file), "--format=csv"])
    return TuneResult(json.loads(Path(file).read_text(encoding="utf-8-sig")))


def compare(
    base: RunResult | File,
    new: RunResult | File,
    *,
    threshold: float | None = None,
    fail_on: Sequence[str] = (),
) -> Comparison:
    """Says which benchmarks became slower. `threshold` is the least change that matters, as in 0.05."""
    options = flags(
        threshold=None if threshold is None else f"{100 * threshold:g}%", fail_on=",".join(fail_on) or None
    )
    with _scratch() as folder:
        files = [_file_of(base, folder / "base.json"), _file_of(new, folder / "new.json")]
        return Comparison(*_run_for_file(["compare", *files, *options], folder / "comparison.json", False))


def check(
    source: Source,
    *,
    budget: int | None = None,
    tuned: TuneResult | File | None = None,
    progress: bool | None = None,
    **kernel: "Unpack[Description]",
) -> CheckResult:
    """Looks for stray accesses, races, uninitialized values and divergent barriers, in the simulator."""
    with _scratch() as folder:
        words = spec_words(source, kernel, folder, ["check"]) + flags(
            budget=budget, tuned=_file_of(tuned, folder / "tuned.json")
        )
        document, text = _run_for_file(["check", *words], folder / "check.json", progress)
        return CheckResult(*_without_folder(document, text, folder))


def explain(
    source: Source,
    *,
    versus: Mapping[str, Any] | None = None,
    device: Selector = None,
    on_device: bool = True,
    profile: RunResult | File | None = None,
    tuned: TuneResult | File | None = None,
    progress: bool | None = None,
    **kernel: "Unpack[Description]",
) -> Explanation:
    """Says where a kernel would lose time on a GPU. `versus` has other values of its parameters or sizes."""
    with _scratch() as folder:
        words = spec_words(source, kernel, folder, ["check"])
        words += [f"--versus={name}={value}" for name, value in (versus or {}).items()]
        words += flags(device=_selector(device), no_device=not on_device)
        words += flags(
            tuned=_file_of(tuned, folder / "tuned.json"), profile=_file_of(profile, folder / "profile.json")
        )
        document, text = _run_for_file(["explain", *words], folder / "explanation.json", progress)
        return Explanation(*_without_folder(document, text, folder))


def _without_folder(document: Json, text: str, folder: Path) -> tuple[Json, str]:
    """A kernel that came as a string is called kernel.cl. Its folder is gone once the call returns."""
    prefix = json.dumps(f"{folder}/")[1:-1]
    return json.loads(json.dumps(document).replace(prefix, "")), text.replace(f"{folder}/", "")
