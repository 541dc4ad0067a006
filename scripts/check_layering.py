#!/usr/bin/env python3
"""Checks that each folder of src/clgauge includes only those below it in docs/architecture.md's table."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = "docs/architecture.md"
ROW = re.compile(r"^\| `([\w/]+)/` \|", re.MULTILINE)
INCLUDE = re.compile(r'\s*#\s*include\s*(?:"(.+?)"|<(clgauge/.+?)>)')


def faults(root: Path) -> Iterator[str]:
    sources = root / "src" / "clgauge"
    folders = [sources / name for name in ROW.findall((root / PAGE).read_text())]
    files = sorted(sources.glob("*/**/*.?pp"))
    present = {file.parent for file in files}
    for folder in sorted(present.symmetric_difference(folders)):
        remedy = "add a row for" if folder in present else "remove the row of"
        yield f"{PAGE}: {remedy} {folder.relative_to(sources)}/"

    for file in (file for file in files if file.parent in folders):
        allowed = folders[folders.index(file.parent) :]
        for number, line in enumerate(file.read_text().splitlines(), 1):
            if not (match := INCLUDE.match(line)):
                continue
            name = match[1] or match[2]
            base = sources.parent if name.startswith("clgauge/") else file.parent
            used = (base / name).resolve()
            if used.exists() and used.is_relative_to(sources) and used.parent not in allowed:
                place = f"{file.relative_to(root)}:{number}"
                yield f"{place}: {name} is not below {file.parent.relative_to(sources)}/ in {PAGE}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path.cwd())) or None)
