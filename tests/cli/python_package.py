"""Makes `import clgauge` give the checkout's package, with the build's program."""

import os
import sys

from harness import CLGAUGE, ROOT

ENVIRONMENT = {"PYTHONPATH": str(ROOT / "python"), "CLGAUGE_PROGRAM": str(CLGAUGE)}
sys.path.insert(0, ENVIRONMENT["PYTHONPATH"])
os.environ.update(ENVIRONMENT)

import clgauge  # noqa: E402

__all__ = ["clgauge"]
