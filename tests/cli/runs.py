"""Writes Google Benchmark files, and reads the verdicts on them."""

import json

from harness import ROOT, clgauge, strict_json

RUNS = ROOT / "tests" / "runs"
BASE = RUNS / "base.json"


class Verdicts:
    def __init__(self, text):
        self.json = strict_json(text, "compare")
        self.rows = {row["name"].replace("/manual_time", ""): row for row in self.json["rows"]}
        self.verdicts = {name: row["verdict"] for name, row in self.rows.items()}
        self.warnings = "\n".join(self.json["warnings"])
        assert len(self.rows) == len(self.json["rows"])

    @property
    def only(self):
        (only,) = self.rows.values()
        return only


def compare(*words, **keywords):
    return Verdicts(clgauge("compare", "--format=json", *words, **keywords).stdout)


def refusal(*words):
    result = clgauge(*words, status=2)
    assert result.stdout == ""
    return result.stderr


def row(name, time, **keys):
    return {"name": name, "run_type": "iteration", "real_time": time, "cpu_time": 1, "time_unit": "ns"} | keys


def around(name, time, **keys):
    return [row(name, time * factor, **keys) for factor in (1, 1.002, 0.998, 1.001, 0.999)]


def write_run(path, rows, context=None, **keys):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"context": context or {}, "benchmarks": rows} | keys, indent=1))
    return path


def write_pair(folder, base, new):
    return write_run(folder / "base.json", base), write_run(folder / "new.json", new)
