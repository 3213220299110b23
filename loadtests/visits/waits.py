"""The times and the faults that visitors have recorded."""

from array import array
from collections import Counter, defaultdict

from loadtests.bench.traffic import quantile


class Waits:
    def __init__(self) -> None:
        self.seconds: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))
        self.faults: Counter[str] = Counter()

    def record(self, name: str, seconds: float, fault: str | None) -> None:
        if fault is None:
            self.seconds[name].append(seconds)
        else:
            self.faults[f"{name}: {fault}"] += 1

    def quantile(self, name: str, share: float) -> float:
        """It is 0 where nothing has been recorded."""
        return quantile(self.seconds[name], share) if self.seconds[name] else 0.0
