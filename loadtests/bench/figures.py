"""What a benchmark reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Figure:
    """`most` is its target, where it has one, and `spread` the lowest and highest of its runs."""

    name: str
    value: float
    unit: str = ""
    most: float | None = None
    spread: tuple[float, float] | None = None

    @property
    def is_missed(self) -> bool:
        return self.most is not None and self.value > self.most

    def __str__(self) -> str:
        text = f"{self.name:<62}{_rounded(self.value):>9} {self.unit:<5}"
        if self.spread:
            text += f" ({_rounded(self.spread[0])} to {_rounded(self.spread[1])})"
        if self.most is not None:
            text += f" {'MISSED' if self.is_missed else 'met'}: at most {self.most:g}"
        return text.rstrip()


def median_of(name: str, runs: Iterable[float], unit: str, most: float | None = None) -> Figure:
    values = list(runs)
    return Figure(name, median(values), unit, most, (min(values), max(values)))


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
