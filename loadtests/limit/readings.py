"""Reads the server's metrics, and works out what happened between two readings."""

import time
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import httpx
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

from cellrace_store.metrics import quantile

# A service's name, or `redis`, and the id of one of its processes.
ProcessName = tuple[str, str]


@dataclass(frozen=True)
class Reading:
    """The samples are parsed only when asked for, since that would hold the visitors up."""

    at: float
    text: str

    def samples(self) -> list[Sample]:
        families = text_string_to_metric_families(self.text)
        return [sample for family in families for sample in family.samples]


@dataclass(frozen=True)
class Inside:
    """What the server says of a stretch of time. Stages, lags and routes have their p99."""

    cores: dict[ProcessName, float]
    resident_bytes: dict[ProcessName, float]
    lags: dict[ProcessName, float]
    stages: dict[str, float]
    routes: dict[str, float]


async def read(client: httpx.AsyncClient, url: str) -> Reading:
    return Reading(time.monotonic(), (await client.get(url)).raise_for_status().text)


def between(first: Reading, last: Reading) -> Inside:
    def key(sample: Sample) -> object:
        return sample.name, *sorted(sample.labels.items())

    before, samples = {key(sample): sample.value for sample in first.samples()}, last.samples()

    def growth(name: str) -> list[tuple[dict[str, str], float]]:
        own = (sample for sample in samples if sample.name == f"cellrace_{name}")
        return [(sample.labels, sample.value - before.get(key(sample), 0)) for sample in own]

    def p99s(name: str, *by: str) -> dict[tuple[str, ...], float]:
        groups: dict[tuple[str, ...], dict[float, float]] = defaultdict(lambda: defaultdict(float))
        for labels, count in growth(f"{name}_seconds_bucket"):
            groups[tuple(labels[each] for each in by)][float(labels["le"])] += count
        return {group: p99 for group in groups if (p99 := _p99(groups[group])) is not None}

    return Inside(
        cores={
            _process(labels): seconds / (last.at - first.at)
            for labels, seconds in growth("cpu_seconds_total")
        },
        resident_bytes={
            _process(sample.labels): sample.value
            for sample in samples
            if sample.name == "cellrace_resident_bytes"
        },
        lags={(a, b): p99 for (a, b), p99 in p99s("loop_lag", "service", "process").items()},
        stages={stage: p99 for (stage,), p99 in p99s("move_stage", "stage").items()},
        routes={route: p99 for (route,), p99 in p99s("request", "route").items()},
    )


def _process(labels: dict[str, str]) -> ProcessName:
    return labels["service"], labels["process"]


def _p99(at_most: dict[float, float]) -> float | None:
    bounds = sorted(at_most)
    totals = [0, *(at_most[bound] for bound in bounds)]
    return quantile(bounds, [upper - lower for lower, upper in pairwise(totals)], 0.99)
