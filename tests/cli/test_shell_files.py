"""The man page and the completions, in the programs that read them."""

import re

import pytest
from harness import clgauge, run

SUBCOMMANDS = re.findall(r"^  (\w+) {2,}[A-Z]", clgauge("--help").stdout.partition("Subcommands")[2], re.M)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shell")
    for what, name in {"man": "clgauge.1", "bash": "bash", "zsh": "_clgauge", "fish": "fish"}.items():
        (folder / name).write_text(clgauge("generate", what).stdout)
    return folder


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_the_man_page_has_every_flag_and_the_example_that_ends_each_help(subcommand, files):
    page = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", files / "clgauge.1")
    section = re.split(r"^   clgauge (?=\w+$)", page.stdout, flags=re.M)[1 + SUBCOMMANDS.index(subcommand)]
    help_text = clgauge(subcommand, "--help").stdout
    flags = set(re.findall(r"^  (--[\w-]+)", help_text, re.M)) - {"--version"}
    assert page.stderr == "" and flags <= set(re.findall(r"--[\w-]+", section))
    example = help_text.strip().splitlines()[-1].strip()
    assert re.match("(clgauge|mpirun) ", example) and example in section


def in_bash(files, line):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _clgauge; echo "${COMPREPLY[@]}"'
    return run("bash", "-c", script, files / "bash", *line.split(" ")).stdout.split()


def in_fish(files, line):
    text = run(
        "fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", files / "fish", line, cwd=files
    ).stdout
    return [offer.split("\t")[0] for offer in text.splitlines()]


def in_zsh(files, line):
    """It completes only in a terminal, where one match replaces the word."""
    script = """zmodload zsh/zpty; zpty shell zsh -f -i
        zpty -w shell "fpath=($1 \\$fpath); autoload compinit; compinit -uD"
        zpty -w shell "clgauge() { echo GOT:\\$@[-1]:; }"
        zpty -w shell "$2"$'\\t'; zpty -r -m shell text '*GOT:[a-z-]*:*'; print -r -- $text"""
    return re.findall(r"GOT:([\w-]+):", run("zsh", "-fc", script, "zsh", files, line).stdout)


@pytest.mark.parametrize("shell", [in_bash, in_fish, in_zsh])
@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("clgauge expl", "explain"),
        ("clgauge tune --obj", "--objective"),
        ("clgauge --cache co", "cold"),
        ("clgauge generate z", "zsh"),
    ],
)
def test_a_shell_completes(shell, line, offer, files):
    assert shell(files, line) == [offer]
