"""The results of check() and explain()."""

from dataclasses import asdict, dataclass

from clgauge.results import Json, Result


@dataclass(frozen=True)
class Fault:
    kind: str
    file: str
    line: int
    message: str


class CheckResult(Result):
    @property
    def faults(self) -> list[Fault]:
        found = (fault for check in self.json["checks"] for fault in check["faults"])
        return [
            Fault(one["kind"], one["place"]["file"], one["place"]["line"], one["message"]) for one in found
        ]

    @property
    def is_whole(self) -> bool:
        """Whether every work-group ran, and not only a sample."""
        return all(check["coverage"]["whole"] for check in self.json["checks"])

    def records(self) -> list[Json]:
        return [asdict(fault) for fault in self.faults]


@dataclass(frozen=True)
class Finding:
    """A cause of lost time. It has no line if it lies in the launch's shape."""

    kind: str
    line: int | None
    cause: str
    remedy: str
    cost_ns: float


class Explanation(Result):
    """The properties are those of the first kernel or size. to_pandas() has the lines of all."""

    @property
    def estimate_ns(self) -> float:
        return float(self.json["explanations"][0]["estimate_ns"])

    @property
    def bound_by(self) -> str:
        return str(self.json["explanations"][0]["demands"][0]["part"])

    @property
    def findings(self) -> list[Finding]:
        return [
            Finding(
                one["kind"],
                one["place"] and one["place"]["line"],
                one["cause"],
                one["remedy"],
                one["cost_ns"],
            )
            for one in self.json["explanations"][0]["findings"]
        ]

    @property
    def difference(self) -> str | None:
        """With versus=, why the slower one is slower."""
        return str(self.json["versus"]["difference"]) if self.json["versus"] else None

    def records(self) -> list[Json]:
        return [{"name": one["name"]} | line for one in self.json["explanations"] for line in one["lines"]]
