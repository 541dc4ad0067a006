"""Runs the clgauge program, and turns its progress, warnings and exit status into Python's."""

import os
import pty
import signal
import subprocess
import sys
import tempfile
import tty
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from clgauge.errors import ClgaugeWarning, Error, InputError, NoDeviceError

ERASE_LINE = b"\r\x1b[K"
ERRORS: dict[int, type[Error]] = {2: InputError, 3: NoDeviceError}
INTERRUPTED = 130


def program_path() -> Path:
    """The variable CLGAUGE_PROGRAM names another build, as for work on clgauge itself."""
    return Path(os.environ.get("CLGAUGE_PROGRAM") or Path(__file__).parent / "_native" / "bin" / "clgauge")


def flags(**values: object) -> list[str]:
    """Leaves out None and False. Each value is joined to its flag, so it cannot pass for another flag."""
    named = {"--" + name.replace("_", "-"): value for name, value in values.items()}
    return [
        name if value is True else f"{name}={value}"
        for name, value in named.items()
        if value is not None and value is not False
    ]


@dataclass(frozen=True)
class Finished:
    status: int
    output: str
    error: str = ""


class _Messages:
    """The program's standard error: whole lines, and one line of progress that it keeps rewriting."""

    def __init__(self, shows_progress: bool) -> None:
        self.lines: list[str] = []
        self._shows_progress = shows_progress
        self._rest = b""
        self._width = 0

    def add(self, data: bytes) -> None:
        *lines, rest = (self._rest + data).split(b"\n")
        self.lines += [line.rpartition(ERASE_LINE)[2].decode(errors="replace") for line in lines]
        _, erase, last = rest.rpartition(ERASE_LINE)
        self._rest = erase + last
        if erase:
            self.show(last.decode(errors="replace"))

    def show(self, progress: str) -> None:
        # A notebook knows the carriage return, but no code that erases a line.
        if self._shows_progress and (progress or self._width):
            print(
                "\r" + progress.ljust(self._width), end="" if progress else "\r", file=sys.stderr, flush=True
            )
            self._width = len(progress)


def _follow(process: "subprocess.Popen[bytes]", terminal: int, messages: _Messages) -> None:
    """The first Ctrl-C asks the program to save what it has. The second ends it."""
    was_interrupted = False
    while True:
        try:
            messages.add(os.read(terminal, 65536))
        except OSError:  # Linux's way to say that the other end is closed.
            return
        except KeyboardInterrupt:
            if was_interrupted:
                raise
            was_interrupted = True
            process.send_signal(signal.SIGINT)


def run_program(
    words: Iterable[object], progress: bool | None = False, folder: Path | None = None, may_fail: bool = False
) -> Finished:
    """Raises the program's error. With `may_fail`, status 1 is a result, such as a wrong kernel. If
    `progress` is None, it shows in a terminal or a notebook."""
    messages = _Messages(sys.stderr.isatty() or "ipykernel" in sys.modules if progress is None else progress)
    # The program reports progress only to a terminal.
    terminal, far_end = pty.openpty()
    tty.setraw(far_end)
    with tempfile.TemporaryFile() as output, open(terminal, "rb", buffering=0):
        with open(far_end, "wb", buffering=0):
            command = [str(word) for word in (program_path(), *words)]
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=far_end,
                cwd=folder,
                start_new_session=True,
            )
        try:
            _follow(process, terminal, messages)
            process.wait()
        finally:
            process.kill()
            process.wait()
            messages.show("")
        output.seek(0)
        printed = output.read().decode(errors="replace")

    for line in messages.lines:
        if line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: "), ClgaugeWarning, stacklevel=4)
    text = "\n" + "\n".join(messages.lines)
    error = text.partition("\nerror: ")[2]
    status = process.returncode
    if status == 0 or (may_fail and status in (1, INTERRUPTED)):
        return Finished(status, printed, error)
    if status == INTERRUPTED:
        raise KeyboardInterrupt
    raise ERRORS.get(status, Error)(error or text.strip() or f"the program ended with status {status}")
