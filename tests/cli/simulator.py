"""What the tests of check, explain and ab --simulate share."""

import pytest
from harness import BUILD

HAS_SIMULATOR = (BUILD / "libclgauge_simulator.so").exists()
needs_simulator = pytest.mark.skipif(not HAS_SIMULATOR, reason="this build has no simulator")
