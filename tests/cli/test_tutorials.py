"""The tutorials, as a reader does them: in order, in one folder."""

import re
import sys

import pytest
from harness import CLGAUGE, QUICK, ROOT, run
from python_package import ENVIRONMENT
from simulator import needs_simulator

pytestmark = needs_simulator

# What each tutorial tells its reader to look for.
SIGHTS = {
    1: ["<- chosen", "fp32"],
    2: ["roof", "Best: TILE=", '"options": "-DTILE='],
    3: [
        "slower",
        "transpose.cl:13: a bank conflict",
        "unverified",
        "32/1",
        "data race",
        "in all 4 work-groups",
    ],
    4: ["hint: stir", "Result: the kernels are", "changed"],
    5: [
        "wrong_result",
        "-DPER_ITEM=",
        "out_of_bounds on line 3",
        "scattered access",
    ],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tutorials")


@pytest.mark.parametrize("number", SIGHTS)
def test_a_tutorial_shows_what_it_says(number, folder):
    (page,) = (ROOT / "docs" / "tutorials").glob(f"{number}-*.md")
    seen = []
    script = ""
    for name, language, text in re.findall(
        r"(?:Save this as `(\S+)`:\n\n)?^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S
    ):
        if name:
            (folder / name).write_text(text)
        script += text * (language == "python")
        for command in text.splitlines() * (language == "sh"):
            # Another test runs the whole profile.
            few_rows = " ".join(["clgauge", *QUICK, "'--benchmark_filter=fp32$|memory/read$' --out"])
            shortened = f'PATH="{CLGAUGE.parent}:$PATH"; ' + command.replace("clgauge --out", few_rows)
            seen.append(run("sh", "-c", shortened, cwd=folder, status=int("# exits with 1" in command)))
    if script:
        seen.append(run(sys.executable, "-c", script, cwd=folder, env=ENVIRONMENT))
    output = "".join(result.stdout + result.stderr for result in seen)
    assert [sight for sight in SIGHTS[number] if sight not in output] == [], output
