"""Kernel Tuner's tune_kernel() for OpenCL, so that a script moves over by changing its import to
`from clgauge.kernel_tuner import tune_kernel`, or `from clgauge import kernel_tuner`."""

import inspect
import itertools
import math
import re
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from clgauge.commands import tune
from clgauge.errors import ClgaugeWarning, Error, InputError
from clgauge.results import Json
from clgauge.spec import Description, is_code
from clgauge.tunings import Trial, Tuning

STRATEGIES = {
    "brute_force": "exhaustive",
    "random_sample": "random",
    "genetic_algorithm": "genetic",
    "simulated_annealing": "annealing",
    "bayes_opt": "model",
}
FAILURES = {"build_failed": "CompilationFailedConfig", "invalid": "InvalidConfig"}
DEFAULT_BLOCK = {"block_size_x": 256, "block_size_y": 1, "block_size_z": 1}
MOST_CONFIGURATIONS_FOR_A_FUNCTION = 100_000


def _refuse(what: str, remedy: str = "Leave it out.") -> NoReturn:
    raise InputError(f"clgauge.kernel_tuner does not support {what}. {remedy}")


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"clgauge.kernel_tuner has only tune_kernel, and no {name}.")


def _product(factors: Any, name: str) -> str:
    if callable(factors):
        _refuse(f"a function in {name}", "Write it as a string, such as 'block_size_x * tile_size_x'.")
    if isinstance(factors, str) or not isinstance(factors, Iterable):
        return f"int({factors})"
    return "(" + " * ".join([_product(factor, name) for factor in factors] or ["1"]) + ")"


def _geometry(
    problem_size: Any, divisors: Sequence[Any], blocks: Mapping[str, int | str]
) -> tuple[list[str], list[str]]:
    """The global and the local size. Kernel Tuner counts whole work-groups."""
    sizes = (
        list(problem_size)
        if isinstance(problem_size, Iterable) and not isinstance(problem_size, str)
        else [problem_size]
    )
    dimensions = max(len(sizes), *(axis + 1 for axis, block in enumerate(blocks.values()) if block != 1))
    global_size, local_size = [], []
    for size, divisor, block, axis in zip(
        [*sizes, 1, 1][:dimensions], divisors, blocks.values(), "xyz", strict=False
    ):
        default = block if isinstance(block, str) else 1
        per_group = _product(default if divisor is None else divisor, f"grid_div_{axis}")
        groups = f"-(-{_product(size, 'problem_size')} // {per_group})"
        global_size.append(f"{groups} * {block}")
        local_size.append(str(block))
    return global_size, local_size


def _words_last(value: Any) -> tuple[bool, Any]:
    return isinstance(value, str), value


def _constraints_from(function: Callable[..., Any], parameters: Mapping[str, list[Any]]) -> list[str]:
    """The program cannot call it, so it gets a list of the configurations that pass, by their numbers."""
    names = list(inspect.signature(function).parameters)
    takes_names = all(name in parameters for name in names)
    used = {
        name: sorted(set(parameters[name]), key=_words_last)
        for name in (names if takes_names else parameters)
    }
    if math.prod(map(len, used.values())) > MOST_CONFIGURATIONS_FOR_A_FUNCTION:
        _refuse(
            f"a function in restrictions for over {MOST_CONFIGURATIONS_FOR_A_FUNCTION:,} configurations",
            "Write it as a string.",
        )
    configurations = (dict(zip(used, values, strict=True)) for values in itertools.product(*used.values()))
    passes = [function(**one) if takes_names else function(one) for one in configurations]
    number = "0"
    for name, values in used.items():
        has_words = any(isinstance(value, str) for value in values)
        ranks = [f"{rank} * ({name} == {value!r})" for rank, value in enumerate(values)]
        rank = f"sum([{', '.join(ranks)}])" if has_words else f"sum(_value < {name} for _value in {values})"
        number = f"({number} * {len(values)} + {rank})"
    # In parts, since an expression has a limited length.
    part = 500
    passing = [
        [i for i, ok in enumerate(passes[first : first + part]) if ok]
        for first in range(0, len(passes), part)
    ]
    return [
        f"all(_number // {part} != {i} or _number % {part} in {some} for _number in [{number}])"
        for i, some in enumerate(passing)
    ]


def _constraints(restrictions: Any, parameters: Mapping[str, list[Any]]) -> list[str]:
    constraints = []
    for one in restrictions if isinstance(restrictions, list | tuple) else filter(None, [restrictions]):
        if not isinstance(one, str) and not inspect.isroutine(one):
            _refuse(f"a {type(one).__name__} in restrictions", "Write it as a string or a function.")
        constraints += [one] if isinstance(one, str) else _constraints_from(one, parameters)
    return constraints


def _search(strategy: Any, options: Mapping[str, Any], space: int) -> tuple[str, int | str | None]:
    """The strategy and the budget."""
    if not isinstance(strategy, str | None) or (strategy or "brute_force") not in STRATEGIES:
        _refuse(f"the strategy {strategy}", f"Use one of: {', '.join(STRATEGIES)}.")
    for name in set(options) - {"max_fevals", "time_limit", "fraction"}:
        _refuse(f"the strategy option {name}")
    if len(options) > 1:
        _refuse(f"{' together with '.join(options)}", "Give one of them.")
    name = STRATEGIES[strategy or "brute_force"]
    if "time_limit" in options:
        return name, f"{options['time_limit']}s"
    if "max_fevals" in options or name == "exhaustive":
        return name, options.get("max_fevals")
    return name, math.ceil(space * options.get("fraction", 0.1)) if name == "random" else 100


def _result_of(trial: Trial, metrics: Mapping[str, Any]) -> Json:
    result: Json = dict(trial.parameters)
    if trial.time_ns is None:
        return result | {
            "__error__": FAILURES.get(trial.status, "RuntimeFailedConfig"),
            "message": trial.message,
        }
    result["time"] = trial.time_ns / 1e6
    result["times"] = [sample / 1e6 for sample in trial.samples_ns] or [result["time"]]
    for name, metric in metrics.items():
        # The caller's own Python expression, as in Kernel Tuner.
        result[name] = metric(result) if callable(metric) else eval(metric, {}, dict(result))
    return result


def _results_of(
    tuning: Tuning, parameters: Mapping[str, list[Any]], metrics: Mapping[str, Any]
) -> list[Json]:
    """In the order of the parameters' values. A finalist has the time of the final race."""
    wrong = [trial for trial in tuning.trials if trial.status in ("wrong_result", "out_of_bounds")]
    if tuning.best is None and not tuning.interrupted:
        raise Error(f"no configuration was correct. {(wrong or tuning.trials)[0].message}")
    if wrong:
        example = f"{wrong[0].parameters}: {wrong[0].message}"
        message = f"{len(wrong)} configurations failed verification, such as {example}"
        warnings.warn(message, ClgaugeWarning, stacklevel=3)
    trials = {
        tuple(values.index(one.parameters[name]) for name, values in parameters.items()): one
        for one in tuning.trials + tuning.leaders
    }
    return [_result_of(trials[place], metrics) for place in sorted(trials)]


def _environment(tuning: Tuning, iterations: int, options: Sequence[str] | None) -> Json:
    facts = tuning.device.facts
    names = {"platform_name": "platform", "device_name": "name", "device_version": "opencl_version"}
    names |= {"opencl_c_version": "opencl_c_version", "driver_version": "driver"}
    return {key: facts[fact] for key, fact in names.items()} | {
        "iterations": iterations,
        "compiler_options": options,
    }


def _macros(kernel_source: Any, blocks: Mapping[str, int | str], lang: str | None) -> list[str]:
    """Those that Kernel Tuner defines beside the parameters."""
    if not isinstance(kernel_source, str | Path):
        _refuse("a function or a list as kernel_source", "Give the text, or its file.")
    text = str(kernel_source) if is_code(kernel_source) else Path(kernel_source).read_text(errors="replace")
    if (lang or ("CUDA" if "__global__" in text else "OpenCL")).lower() != "opencl":
        _refuse(f"lang={lang or 'CUDA'}", "It tunes OpenCL kernels.")
    if re.search(r"\bgrid_size_[xyz]\b", text):
        _refuse("the macros grid_size_x, _y and _z", "Use get_num_groups().")
    return ["-Dkernel_tuner=1", *(f"-D{name}={block}" for name, block in blocks.items() if block != name)]


def tune_kernel(
    kernel_name: str,
    kernel_source: Any,
    problem_size: Any,
    arguments: Sequence[Any],
    tune_params: Mapping[str, Iterable[Any]],
    grid_div_x: Any = None,
    grid_div_y: Any = None,
    grid_div_z: Any = None,
    restrictions: Any = None,
    answer: Sequence[Any] | None = None,
    atol: float = 1e-6,
    *,
    verbose: bool = False,
    lang: str | None = None,
    device: int | None = None,
    platform: int | None = None,
    compiler_options: Sequence[str] | None = None,
    iterations: int = 7,
    block_size_names: Sequence[str] | None = None,
    quiet: bool = False,
    strategy: str | None = None,
    strategy_options: Mapping[str, Any] | None = None,
    cache: str | Path | None = None,
    metrics: Mapping[str, Any] | None = None,
    objective: str | None = None,
    objective_higher_is_better: bool | None = None,
    seed: int | None = None,
    **others: Any,
) -> tuple[list[Json], Json]:
    """Returns a dictionary for each configuration, with its `time` in milliseconds, and the environment, with
    `best_config`. docs/python.md lists the differences from Kernel Tuner."""
    for name in (name for name, value in others.items() if value is not None and value is not False):
        _refuse(f"the argument {name}")
    parameters = {
        name: [one.item() if hasattr(one, "item") else one for one in values]
        for name, values in tune_params.items()
    }
    parameters = {
        name: [int(one) if isinstance(one, bool) else one for one in values]
        for name, values in parameters.items()
    }
    names = [*(block_size_names or []), *list(DEFAULT_BLOCK)[len(block_size_names or []) :]]
    blocks: dict[str, int | str] = {
        name: name if name in parameters else size
        for name, size in zip(names, DEFAULT_BLOCK.values(), strict=True)
    }
    global_size, local_size = _geometry(problem_size, [grid_div_x, grid_div_y, grid_div_z], blocks)
    search, budget = _search(strategy, strategy_options or {}, math.prod(map(len, parameters.values())))
    if objective not in (None, "time") and (objective not in (metrics or {}) or search != "exhaustive"):
        _refuse(f"the objective {objective}", "Use time, or one of the metrics with brute_force.")

    kernel: Description = {
        "kernel": kernel_name,
        "args": arguments,
        "parameters": parameters,
        "global_size": global_size,
        "local_size": local_size,
        "options": [*_macros(kernel_source, blocks, lang), *(compiler_options or [])],
        "constraints": [
            *_constraints(restrictions, parameters),
            f"{' * '.join(local_size)} <= max_group_size",
        ],
    }
    if answer is not None:
        # The tolerance of numpy.allclose.
        kernel |= {
            "expect": {index: one for index, one in enumerate(answer) if one is not None},
            "atol": atol,
            "rtol": 1e-5,
        }
    selector = None if device is None and platform is None else f"{platform or 0}:{device or 0}"
    out = cache and f"{str(cache).removesuffix('.json')}.clgauge.json"
    result = tune(
        kernel_source,
        device=selector,
        strategy=search,
        budget=budget,
        seed=seed,
        out=out,
        progress=False if quiet else None,
        **kernel,
    )
    if not quiet:
        print(result)

    tuning = result.tunings[0]
    results = _results_of(tuning, parameters, metrics or {})
    environment = _environment(tuning, iterations, compiler_options)
    if tuning.best is not None and objective in (None, "time"):
        environment["best_config"] = _result_of(tuning.best, metrics or {})
    elif tuning.best is not None:
        is_rate = "/s" in str(objective) if objective_higher_is_better is None else objective_higher_is_better
        environment["best_config"] = (max if is_rate else min)(
            (one for one in results if objective in one), key=lambda one: one[str(objective)]
        )
    return results, environment
