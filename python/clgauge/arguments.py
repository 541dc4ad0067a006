"""numpy's arrays and scalars, as a spec's arguments and data files."""

import inspect
import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from clgauge.errors import InputError

Keys = dict[str, Any]
Count = int | str

SCALAR_TYPES = {
    "i1": "char",
    "u1": "uchar",
    "b1": "uchar",
    "i2": "short",
    "u2": "ushort",
    "i4": "int",
    "u4": "uint",
    "i8": "long",
    "u8": "ulong",
    "f2": "half",
    "f4": "float",
    "f8": "double",
    "c8": "float2",
    "c16": "double2",
}


def buffer(
    data: Any = None, *, type: str | DTypeLike = None, count: Count | None = None, **keys: Any
) -> Keys:
    """A buffer with more of a spec's keys, such as `access`, `reduce` or `range`. Without `data` it needs a
    `count`, and is filled at random."""
    given = {"fill": data, "type": type and _type_name(type), "count": count}
    return {name: value for name, value in given.items() if value is not None} | keys


def local_memory(count: Count, type: str | DTypeLike = None) -> Keys:
    """`count` elements of local memory. It may be an expression, such as "local_size"."""
    return {"local": count} | ({} if type is None else {"type": _type_name(type)})


def image(pixels: NDArray[Any], **keys: Any) -> Keys:
    """A 2-D image from an array of shape (height, width) or (height, width, channels)."""
    channels = pixels.shape[2] if pixels.ndim == 3 else 1
    pixel = _type_name(pixels.dtype) + ("" if channels == 1 else str(channels))
    return {
        "type": pixel,
        "image": [pixels.shape[1], pixels.shape[0]],
        "fill": np.ascontiguousarray(pixels),
    } | keys


def _type_name(type: str | DTypeLike) -> str:
    if isinstance(type, str):
        return type
    dtype = np.dtype(type)
    if dtype.str[1:] not in SCALAR_TYPES:
        raise InputError(f"OpenCL has no type for {dtype}. Use numbers of at most 64 bits.")
    return SCALAR_TYPES[dtype.str[1:]]


def _split_type(name: str) -> tuple[str, int]:
    """float4 is ("float", 4)."""
    match = re.fullmatch(r"([a-z]+)(2|3|4|8|16)", name)
    return (match[1], int(match[2])) if match else (name, 1)


def _type_and_count(array: NDArray[Any], wanted: str | None) -> tuple[str | None, int]:
    """The kernel's vector type, if the array holds its lanes. The program refuses any other difference."""
    if array.dtype.names:
        return wanted, array.size
    own = _type_name(array.dtype)
    scalar, lanes = _split_type(own)
    wanted_scalar, wanted_lanes = _split_type(wanted or own)
    if wanted_scalar != scalar:
        return own, array.size
    per_element = 4 if wanted_lanes == 3 and array.shape[-1:] == (4,) else wanted_lanes
    return wanted or own, array.size * lanes // per_element


def _order_of(array: Any) -> Literal["C", "F"]:
    return (
        "F"
        if isinstance(array, np.ndarray) and array.flags.f_contiguous and not array.flags.c_contiguous
        else "C"
    )


def _scalar_keys(value: Any) -> Keys:
    if isinstance(value, np.void):
        return {"type": "bytes", "value": value.tobytes().hex()}
    keys = {"type": _type_name(value.dtype)} if isinstance(value, np.generic) else {}
    number = value.item() if isinstance(value, np.generic) else value
    if isinstance(number, complex):
        return keys | {"value": [number.real, number.imag]}
    return keys | {"value": int(number) if isinstance(number, bool) else number}


def _call_by_names(function: Callable[..., Any], known: Mapping[str, Any], place: str) -> Any:
    parameters = inspect.signature(function).parameters.values()
    if any(one.kind is one.VAR_KEYWORD for one in parameters):
        return function(**known)
    unknown = [one.name for one in parameters if one.name not in known and one.default is one.empty]
    if unknown:
        raise InputError(
            f"{place}: its function takes '{unknown[0]}'. It may take: {', '.join(known) or 'nothing'}."
        )
    return function(**{one.name: known[one.name] for one in parameters if one.name in known})


class ArgumentWriter:
    """Saves the arrays in `folder`. A function is called for each combination of the sizes."""

    def __init__(self, folder: Path, sizes: Mapping[str, Any]) -> None:
        self._folder = folder
        self._sizes = sizes
        self._files = itertools.count()
        # By argument: its value, or its values at each combination of the sizes.
        self._values: dict[str, list[Any]] = {}

    def keys_of(self, name: str, value: Any, declared: Keys) -> Keys:
        """`declared` has the `type` and `access` that the kernel's own text suggests."""
        if value is None:
            return {"type": "null"}
        keys = dict(value) if isinstance(value, dict) else {"fill": value}
        given = keys.pop("fill", None)
        if given is not None:
            values = self._values[name] = self._at_each_size(given, f"argument {name}", {})
            if isinstance(values[0], np.ndarray) and values[0].ndim > 0:
                keys = self._array_keys(values, keys, declared.get("type")) | keys
            elif isinstance(value, dict):
                keys["fill"] = given
            else:
                scalars = [_scalar_keys(one[()] if isinstance(one, np.ndarray) else one) for one in values]
                keys = scalars[0] | {"value": self._by_size([one["value"] for one in scalars])}
        is_memory = "count" in keys or "image" in keys
        keys = {key: declared[key] for key in ("type", "access")[: 1 + is_memory] if key in declared} | keys
        if "type" not in keys:
            raise InputError(f"argument {name}: its type is not known. Give a numpy value, or a `type`.")
        if keys.get("access") in ("out", "scratch"):
            keys.pop("fill", None)
        return keys

    def expectation(self, name: str, expected: Any) -> Any:
        """A function may also take arguments' names. An array is laid out as that argument's is."""
        if isinstance(expected, str | Path | dict):
            return expected if isinstance(expected, dict) else str(Path(expected).resolve())
        arrays = [np.asarray(one) for one in self._at_each_size(expected, f"expect {name}", self._values)]
        return self._save(arrays, _order_of(self._values.get(name, [None])[0]))

    def _combinations(self) -> list[dict[str, int]]:
        lists = [value if isinstance(value, Sequence) else [value] for value in self._sizes.values()]
        if not all(isinstance(one, int) for values in lists for one in values):
            raise InputError(
                "sizes: with data from a function, each must be an integer or a list of integers."
            )
        return [dict(zip(self._sizes, values, strict=True)) for values in itertools.product(*lists)]

    def _at_each_size(self, value: Any, place: str, others: Mapping[str, list[Any]]) -> list[Any]:
        if not callable(value):
            return [value]
        return [
            _call_by_names(
                value, {name: values[index % len(values)] for name, values in others.items()} | sizes, place
            )
            for index, sizes in enumerate(self._combinations())
        ]

    def _by_size(self, numbers: list[Any]) -> Any:
        """An expression that gives each at its own sizes."""
        if all(number == numbers[0] for number in numbers):
            return numbers[0]
        tests = [
            " and ".join(f"{name} == {size}" for name, size in sizes.items())
            for sizes in self._combinations()
        ]
        terms = (f"{number} if {test} else 0" for number, test in zip(numbers, tests, strict=True))
        return f"sum([{', '.join(terms)}])"

    def _array_keys(self, arrays: list[NDArray[Any]], given: Keys, declared: str | None) -> Keys:
        keys: Keys = {"fill": self._save(arrays, _order_of(arrays[0]))}
        if "image" not in given:
            types, counts = zip(
                *(_type_and_count(one, given.get("type", declared)) for one in arrays), strict=True
            )
            keys |= {"count": self._by_size(list(counts))} | ({"type": types[0]} if types[0] else {})
        return keys

    def _save(self, arrays: list[NDArray[Any]], order: Literal["C", "F"]) -> str:
        """In the order in which the kernel sees the elements."""
        name = (
            f"data{next(self._files)}"
            + "".join(f"-{{{size}}}" for size in self._sizes if len(arrays) > 1)
            + ".npy"
        )
        for array, sizes in zip(arrays, self._combinations() if len(arrays) > 1 else [{}], strict=True):
            laid_out = np.ascontiguousarray(array.T if order == "F" else array)
            if laid_out.dtype.kind == "c":
                laid_out = laid_out.view(laid_out.real.dtype)
            np.save(self._folder / name.format(**sizes), laid_out, allow_pickle=False)
        return name
