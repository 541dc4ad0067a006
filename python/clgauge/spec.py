"""Writes a call's description of a kernel as a spec, which the program then reads as it reads any other."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from clgauge.arguments import ArgumentWriter, Count, Keys
from clgauge.errors import InputError
from clgauge.program import flags, run_program

Source = str | os.PathLike[str]


class Description(TypedDict, total=False):
    """The keywords that describe a kernel. All but the first four are a spec's keys of the same name."""

    args: Mapping[str, Any] | Sequence[Any]
    expect: Mapping[Any, Any]
    global_size: Count | Sequence[Count]
    local_size: Count | Sequence[Count]
    kernel: str
    name: str
    options: str | Sequence[str]
    sizes: Mapping[str, Any]
    parameters: Mapping[str, Any]
    constraints: Sequence[str]
    offset: Sequence[Count]
    pad: bool
    steps: Sequence[Mapping[str, Any]]
    reference: str | Mapping[str, Any]
    baseline: Mapping[str, Any]
    rtol: float
    atol: float
    bytes: float | str
    flops: float | str


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    if isinstance(value, Mapping):
        return {key: _plain(one) for key, one in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(one) for one in value]
    return str(Path(value).resolve()) if isinstance(value, Path) else value


def is_code(source: Source) -> bool:
    return isinstance(source, str) and ("{" in source and "(" in source or "\n" in source)


class _SpecWriter:
    def __init__(self, source: Source, description: Description, folder: Path, asking: list[str]) -> None:
        self.folder, self.asking = folder, asking
        self.arguments = description.get("args", {})
        self.expected = description.get("expect", {})
        self.spec: Keys = {
            key: value if key == "steps" else _plain(value)
            for key, value in description.items()
            if key not in ("args", "expect")
        }
        for key in ("global", "local"):
            if (size := self.spec.pop(f"{key}_size", None)) is not None:
                self.spec[key] = size if isinstance(size, list) else [size]
        if isinstance(self.spec.get("options"), list):
            self.spec["options"] = " ".join(self.spec["options"])
        if isinstance(self.spec.get("reference"), str):
            self.spec["reference"] = {"kernel": self.spec["reference"]}
        self.spec["source"] = "kernel.cl" if is_code(source) else str(Path(source).resolve())
        if is_code(source):
            (folder / "kernel.cl").write_text(str(source), encoding="utf-8")
        self.writer = ArgumentWriter(folder, self.spec.get("sizes", {}))

    def signature(self, kernel: str | None, source: str) -> tuple[str, list[Keys]]:
        """The kernel's name and arguments, as the program reads them with each parameter's first value."""
        values = {
            name: one[0] if isinstance(one, list) and one else one
            for name, one in self.spec.get("parameters", {}).items()
        }
        macros = [f"-D{name}={value}" for name, value in values.items() if " " not in str(value)]
        options = " ".join([self.spec.get("options", ""), *macros])
        words = [
            *self.asking,
            self.folder / source,
            "--emit-spec",
            *flags(kernel=kernel, options=options.strip() or None),
        ]
        inferred = json.loads(run_program(words).output)
        _, is_guess, names = inferred.get("guess", "").partition("--kernel chooses from ")
        if not is_guess:
            return inferred["kernel"], inferred["args"]
        others = [
            name
            for name in names.split(";")[0].split(", ")
            if name != self.spec.get("reference", {}).get("kernel")
        ]
        if len(others) > 1:
            raise InputError(f"the source has the kernels {', '.join(others)}. Choose one with kernel=.")
        return self.signature(others[0], source)

    def in_kernels_order(self, declared: list[Keys]) -> list[tuple[str, Any, Keys]]:
        names = [one["name"] for one in declared]
        given = self.arguments
        if not declared:  # The source does not build, which the program will say.
            pairs = given.items() if isinstance(given, Mapping) else enumerate(given)
            return [(str(name), value, {"type": "int"}) for name, value in pairs]
        if (set(given) != set(names)) if isinstance(given, Mapping) else (len(given) != len(names)):
            has = ", ".join(given) if isinstance(given, Mapping) else f"{len(given)} values"
            raise InputError(
                f"args: kernel {self.spec['kernel']} takes {', '.join(names)}, and args has {has}."
            )
        values = [given[name] for name in names] if isinstance(given, Mapping) else given
        return list(zip(names, values, declared, strict=True))

    def with_expectations(self, arguments: dict[str, Keys]) -> dict[str, Keys]:
        for key, expected in self.expected.items():
            name = list(arguments)[key] if isinstance(key, int) else key
            if name not in arguments:
                raise InputError(f"expect: there is no argument '{name}'. There are: {', '.join(arguments)}.")
            arguments[name]["expect"] = self.writer.expectation(name, expected)
        # The caller has said which outputs matter.
        for keys in arguments.values():
            is_output = ("count" in keys or "image" in keys) and keys.get("access") not in ("in", "scratch")
            if self.expected and is_output and "expect" not in keys and "reference" not in self.spec:
                keys.setdefault("checked", False)
        return arguments

    def add_kernel(self) -> None:
        self.spec["kernel"], declared = self.signature(self.spec.get("kernel"), self.spec["source"])
        arguments = {
            name: self.writer.keys_of(name, value, keys)
            for name, value, keys in self.in_kernels_order(declared)
        }
        self.spec["args"] = [
            {"name": name} | keys for name, keys in self.with_expectations(arguments).items()
        ]

    def convert_step(self, step: Mapping[str, Any], declared: dict[str, Keys]) -> Keys:
        """Adds to `declared` what the step's kernel says of the buffers that it takes."""
        if "steps" in step:
            return dict(step) | {"steps": [self.convert_step(one, declared) for one in step["steps"]]}
        source = _plain(step.get("source", self.spec["source"]))
        _, parameters = self.signature(step.get("kernel"), source)
        arguments: list[str | Keys] = []
        for value, parameter in zip(
            step.get("args", []), [*parameters, *[{}] * len(step.get("args", []))], strict=False
        ):
            if isinstance(value, str) and value in self.arguments:
                declared.setdefault(value, {key: parameter[key] for key in ("type",) if key in parameter})
                arguments.append(value)
            else:
                arguments.append(self.writer.keys_of(parameter.get("name", "of a step"), value, parameter))
        return dict(step) | {"args": arguments}

    def add_job(self) -> None:
        if not isinstance(self.arguments, Mapping):
            raise InputError("args: the buffers of a job need names. Give a dictionary.")
        declared: dict[str, Keys] = {}
        self.spec["steps"] = [self.convert_step(step, declared) for step in self.spec["steps"]]
        buffers = {
            name: self.writer.keys_of(name, value, declared.get(name, {}))
            for name, value in self.arguments.items()
        }
        self.spec["buffers"] = self.with_expectations(buffers)


def spec_words(source: Source, description: Description, folder: Path, asking: list[str]) -> list[str]:
    """The words of the command line that name the kernel. The command `asking` reads its signature."""
    unknown = sorted(set(description) - set(Description.__annotations__))
    if unknown:
        raise InputError(
            f"there is no keyword '{unknown[0]}'. A kernel takes: {', '.join(Description.__annotations__)}."
        )
    if not is_code(source) and str(source).lower().endswith(".json"):
        if set(description) - {"sizes", "parameters"}:
            raise InputError(f"{source} describes the kernel already. Give only sizes= and parameters=.")
        values = _plain({**description.get("sizes", {}), **description.get("parameters", {})})
        settings = {
            name: ",".join(map(str, one)) if isinstance(one, list) else one for name, one in values.items()
        }
        return [os.path.join(".", source), *(f"--set={name}={value}" for name, value in settings.items())]

    folder.mkdir(exist_ok=True)
    writer = _SpecWriter(source, description, folder, asking)
    writer.add_job() if "steps" in description else writer.add_kernel()
    (folder / "spec.json").write_text(json.dumps(_plain(writer.spec), indent=2), encoding="utf-8")
    return [str(folder / "spec.json")]
