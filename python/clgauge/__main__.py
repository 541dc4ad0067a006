"""The `clgauge` command of a virtual environment."""

import os
import sys

from clgauge.program import program_path


def main() -> None:
    os.execv(program_path(), ["clgauge", *sys.argv[1:]])


if __name__ == "__main__":
    main()
