"""Skips the tests that cannot hold on the driver that scripts/with-driver has chosen."""

import re

import pytest
from harness import DRIVER

NOT_POCL = ["intel", "rusticl", "oclgrind"]

# The drivers, the reason, and patterns of "FILE.py::TEST".
UNSUITED = [
    (
        [*NOT_POCL, "pocl7"],
        "it needs the devices or the version of Debian's PoCL",
        ["many_devices", "a_twin_or_a_reboot", "released.*(uses_the_winner|journal_resumes)"],
    ),
    (
        NOT_POCL,
        "it relies on what PoCL states of its device",
        [
            "facts_are_the_drivers",
            "files_without_the_facts",
            "default_run_is_one_screen",
            "one_build_serves_every_local_size",
            "winner_past_the_stated_limit",
            "no_spec_in_three_dimensions",
            "tuning_marks_the_winner",
        ],
    ),
    (["rusticl"], "rusticl 22.3 has no clock", ["timer_faults", "test_loaders"]),
]


def pytest_runtest_setup(item):
    for drivers, reason, patterns in UNSUITED:
        if DRIVER in drivers and any(re.search(pattern, item.nodeid) for pattern in patterns):
            pytest.skip(reason)
