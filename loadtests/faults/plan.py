"""What a run is to do. `python -m loadtests.faults --help` explains each field."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Plan:
    faults: int
    games: int
    events: int
    days: int
    seed: int
    pause: float
    kinds: list[str]
    archive: Literal["sqlite", "postgresql"]
    linger: float
    countdown: float
    patience: float
    cluster: bool = False
    forked: bool = False
    mutant: str | None = None
