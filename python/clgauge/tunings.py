"""The result of tune()."""

import json
from dataclasses import dataclass, field
from typing import Any

from clgauge.errors import InputError
from clgauge.program import flags, run_program
from clgauge.results import Device, Json, Result, Values, extent


@dataclass(frozen=True)
class Trial:
    """One configuration with its local size, which is None where the driver chose it."""

    parameters: Values
    local_size: tuple[int, ...] | None
    status: str
    time_ns: float | None
    verified: bool
    message: str
    resources: dict[str, int]
    samples_ns: list[float] = field(repr=False)

    @staticmethod
    def from_json(trial: Json) -> "Trial":
        time = trial["time_ns"] if trial["status"] == "ok" else None
        return Trial(
            trial["parameters"],
            extent(trial["local"]),
            trial["status"],
            time,
            trial.get("verified", False),
            trial.get("message", ""),
            trial.get("resources", {}),
            trial.get("samples_ns", []),
        )


@dataclass(frozen=True)
class Tuning:
    """The search at one combination of sizes. `trials` have the search's brief times. `best`, `baseline` and
    `leaders` have those of the final race. `best` is None if no candidate was correct."""

    name: str
    sizes: Values
    device: Device
    best: Trial | None
    baseline: Trial | None
    leaders: list[Trial]
    trials: list[Trial]
    interrupted: bool

    @staticmethod
    def from_json(entry: Json) -> "Tuning":
        best, baseline = (entry.get(key) and Trial.from_json(entry[key]) for key in ("best", "baseline"))
        leaders, trials = ([Trial.from_json(one) for one in entry[key]] for key in ("leaders", "trials"))
        device = Device.from_json(entry["device"])
        return Tuning(
            entry["name"],
            entry["sizes"],
            device,
            best or None,
            baseline or None,
            leaders,
            trials,
            entry["interrupted"],
        )


@dataclass(frozen=True)
class Launch:
    """For PyOpenCL: `Program(context, source).build(launch.options)`, and then
    `kernel(queue, launch.global_size, launch.local_size, ...)`. A job has `step_local_sizes` instead."""

    parameters: Values
    options: str
    global_size: tuple[int, ...] | None
    local_size: tuple[int, ...] | None
    global_offset: tuple[int, ...] | None
    step_local_sizes: dict[str, tuple[int, ...] | None]


class TuneResult(Result):
    @property
    def tunings(self) -> list[Tuning]:
        return [Tuning.from_json(entry) for entry in self.json["tunings"]]

    @property
    def interrupted(self) -> bool:
        return any(entry["interrupted"] for entry in self.json["tunings"])

    @property
    def trials(self) -> list[Trial]:
        return [trial for tuning in self.tunings for trial in tuning.trials]

    @property
    def best(self) -> Trial:
        """Raises InputError if there are several sizes, or if no candidate was correct."""
        if len(tunings := self.tunings) != 1:
            raise InputError(
                f"there are {len(tunings)} tunings, each with its own winner. Use .tunings or .lookup()."
            )
        if tunings[0].best is None:
            causes = [f" The first is {trial.status}: {trial.message}" for trial in tunings[0].trials[:1]]
            raise InputError("no candidate was correct." + "".join(causes))
        return tunings[0].best

    def records(self) -> list[Json]:
        rows = []
        for tuning in self.tunings:
            raced = {repr((one.parameters, one.local_size)): one for one in reversed(tuning.leaders)}
            for trial in tuning.trials:
                leader = raced.get(repr((trial.parameters, trial.local_size)))
                rows.append(
                    {
                        **tuning.sizes,
                        **trial.parameters,
                        "local_size": trial.local_size,
                        "status": trial.status,
                    }
                    | {"time_ns": trial.time_ns, "race_time_ns": leader and leader.time_ns}
                    | {
                        "best": leader is not None and leader == tuning.best,
                        **trial.resources,
                        "message": trial.message,
                    }
                )
        return rows

    def lookup(self, device: Any = None, /, **sizes: int) -> Launch:
        """The fastest configuration that is legal at these sizes, whether or not they were tuned. `device`
        may be one of PyOpenCL's. By default it is the one that was tuned."""
        name = getattr(device, "name", device)
        with self._as_file() as file:
            words = [
                "lookup",
                file,
                *flags(device=name and name.strip()),
                *(f"--set={key}={value}" for key, value in sizes.items()),
            ]
            found = json.loads(run_program(words).output)
        steps = {step: extent(local) for step, local in found["step_locals"].items()}
        return Launch(
            found["parameters"],
            found["options"],
            extent(found["global"]),
            extent(found["local"]),
            extent(found["offset"]),
            steps,
        )
