"""The results of devices, profile, run and compare, and what all results share."""

import html
import json
import os
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clgauge.program import run_program

if TYPE_CHECKING:
    import pandas

Json = dict[str, Any]
Values = dict[str, int | float | str]


def extent(sizes: list[int] | None) -> tuple[int, ...] | None:
    return tuple(sizes) if sizes else None


@dataclass(repr=False)
class Result:
    """`json` is the file that the program wrote, and `text` is what it printed."""

    json: Json
    text: str = ""

    def __repr__(self) -> str:
        return self.text.strip() or f"<{type(self).__name__}>"

    def records(self) -> list[Json]:
        """The rows of to_pandas()."""
        raise NotImplementedError

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas  # It takes half a second, which most calls need not pay.

        return pandas.DataFrame(self.records())

    def save(self, path: str | os.PathLike[str]) -> None:
        """As JSON, which the program's other commands read."""
        Path(path).write_text(json.dumps(self.json), encoding="utf-8")

    def to_html(self) -> str:
        """The page of `clgauge report`."""
        with self._as_file() as file:
            run_program(["report", file.name, "--out=page.html"], folder=file.parent)
            return (file.parent / "page.html").read_text(encoding="utf-8")

    def _repr_html_(self) -> str:
        # In a frame, so that the page's styles stay out of the notebook.
        style = "width: 100%; height: 720px; border: 0; resize: vertical"
        page = html.escape(self.to_html())
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    @contextmanager
    def _as_file(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="clgauge-") as folder:
            self.save(file := Path(folder) / "result.json")
            yield file


@dataclass(frozen=True)
class Device:
    """Its `index` is a value for device=. `facts` has all that the driver says."""

    index: int
    name: str
    type: str
    platform: str
    driver: str
    facts: Json = field(repr=False, compare=False)

    @staticmethod
    def from_json(facts: Json) -> "Device":
        return Device(facts["index"], facts["name"], facts["type"], facts["platform"], facts["driver"], facts)


@dataclass(frozen=True)
class Benchmark:
    """The time is the median of the processes', and None if the benchmark failed or was skipped."""

    name: str
    status: str
    time_ns: float | None
    interval_ns: tuple[float, float] | None
    verified: bool
    counters: dict[str, float]
    message: str

    @staticmethod
    def from_json(entry: Json) -> "Benchmark":
        runs = entry["repetitions"]
        name = entry["name"].removesuffix("/manual_time")
        for run in runs:
            if run["status"] != "ok":
                return Benchmark(name, run["status"], None, None, False, {}, run.get("message", ""))
        names = runs[0].get("counters", {})
        counters = {
            key: statistics.median(run["counters"][key] for run in runs if key in run["counters"])
            for key in names
        }
        interval = entry.get("interval_ns")
        time = statistics.median(run["time_ns"] for run in runs)
        return Benchmark(
            name, "ok", time, interval and tuple(interval), all(run["verified"] for run in runs), counters, ""
        )


class RunResult(Result):
    """Of run() or profile(). `result["memory/read"]` is one benchmark."""

    @property
    def device(self) -> Device:
        return Device.from_json(self.json["clgauge"]["device"])

    @property
    def interrupted(self) -> bool:
        return bool(self.json["clgauge"]["interrupted"])

    @property
    def benchmarks(self) -> list[Benchmark]:
        return [Benchmark.from_json(entry) for entry in self.json["clgauge"]["benchmarks"]]

    def __getitem__(self, name: str) -> Benchmark:
        return {benchmark.name: benchmark for benchmark in self.benchmarks}[name]

    def records(self) -> list[Json]:
        rows = [asdict(benchmark) for benchmark in self.benchmarks]
        return [
            {key: value for key, value in row.items() if key != "counters"} | row["counters"] for row in rows
        ]


@dataclass(frozen=True)
class ComparedRow:
    """`change` is new over base, minus 1."""

    name: str
    verdict: str
    change: float | None
    note: str


class Comparison(Result):
    @property
    def passed(self) -> bool:
        return bool(self.json["passed"])

    @property
    def rows(self) -> list[ComparedRow]:
        return [
            ComparedRow(row["name"], row["verdict"], row["change"], row["note"]) for row in self.json["rows"]
        ]

    def records(self) -> list[Json]:
        return [asdict(row) for row in self.rows]
