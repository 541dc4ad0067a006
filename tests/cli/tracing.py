"""What the tests of clgauge trace share."""

import sys
from pathlib import Path

import pytest
from harness import BUILD, SANITIZED, clgauge, strict_json

UNAWARE = BUILD / "tests" / "unaware"
SUBJECT = [sys.executable, Path(__file__).with_name("subjects.py")]
UNCACHED = {"PYOPENCL_NO_CACHE": "1"}

foreign = pytest.mark.skipif(SANITIZED, reason="a plain program cannot load the sanitized layer")


class Trace:
    """Runs a command under clgauge trace, in `folder`."""

    def __init__(self, folder, *command, flags=(), env=None, **keywords):
        words = ["trace", "--out", "trace.json", *flags, "--", *command]
        result = clgauge(*words, cwd=folder, env=UNCACHED | (env or {}), **keywords)
        self.stdout, self.stderr = result.stdout, result.stderr
        document = strict_json((folder / "trace.json").read_text(), "trace")
        self.spans = [event for event in document["traceEvents"] if event["ph"] == "X"]
        self.summary = document["clgauge"]

    def rows(self, table):
        return {row.get("name") or row["kernel"]: row for row in self.summary[table]}

    def calls(self, table="kernels"):
        names = [row["name"] for row in self.summary[table] for _ in range(row["calls"])]
        return {name: names.count(name) for name in set(names)}
