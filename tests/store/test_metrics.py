"""The cheap histogram, and the page that labels every process's metrics."""

import math

from prometheus_client import CollectorRegistry, Gauge, generate_latest
from prometheus_client.parser import text_string_to_metric_families

from cellrace_gateway.metrics import exposition
from cellrace_store.data.processes import ProcessReport
from cellrace_store.metrics import Histogram, quantile


def test_each_processes_samples_are_labelled_under_one_family():
    registry = CollectorRegistry()
    Gauge("plain", "It has no labels", registry=registry).set(3)
    routes = Histogram("took", "It has one", registry, "route", (1.0, math.inf))
    routes.of("GET /a/{b} c").observe(0.5, count=4)
    reports = [ProcessReport("game", name, 0, generate_latest(registry)) for name in "xy"]
    plain, took = text_string_to_metric_families(exposition(reports).decode())
    assert [(each.labels, each.value) for each in plain.samples] == [
        ({"service": "game", "process": name}, 3) for name in "xy"
    ]
    labels = {"route": "GET /a/{b} c", "service": "game", "process": "y"}
    assert took.samples[-1][:3] == ("took_sum", labels, 2.0)


def test_a_quantile_lies_within_its_bucket():
    bounds = (1, 3, math.inf)
    assert quantile(bounds, [5, 10, 5], 0.5) == 2
    assert quantile(bounds, [5, 10, 5], 0.99) == 3
    assert quantile(bounds, [0, 0, 0], 0.5) is None
