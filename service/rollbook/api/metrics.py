"""Prometheus metrics. Each worker counts in its own row of shared memory, and a scrape adds the rows up."""

import asyncio
import ctypes
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from itertools import accumulate
from multiprocessing.sharedctypes import RawArray
from time import monotonic
from typing import NamedTuple, Self

import psutil
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

from rollbook.play.service import Service

SAMPLE_SECONDS = 1
BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
GAUGES = {
    "rollbook_sockets": "Open websockets.",
    "rollbook_sessions_in_memory": "Sessions whose state is cached, counted once for each worker.",
    "rollbook_commands_waiting": "Commands that have arrived and have not been answered.",
    "rollbook_resident_bytes": "The workers' resident memory.",
    "rollbook_loop_lag_seconds": "How late the slowest worker's event loop last woke.",
}
SOCKETS, SESSIONS, WAITING, MEMORY, LAG = range(len(GAUGES))

# A row has the gauges, then a block for each route: its buckets, their sum, and a count of each status.
SUM = len(BUCKETS) + 1
STATUSES = {status.value: place for place, status in enumerate(HTTPStatus, SUM + 1)}
BLOCK = SUM + 1 + len(STATUSES)
MAX_ROUTES = 100
ROW = len(GAUGES) + MAX_ROUTES * BLOCK


class Board(NamedTuple):
    """A worker that replaces another takes over its `row`, so that no counter ever falls."""

    cells: ctypes.Array[ctypes.c_double]
    row: int = 0

    @classmethod
    def of(cls, workers: int) -> Self:
        return cls(RawArray(ctypes.c_double, workers * ROW))

    def rows(self) -> list[memoryview[float]]:
        cells = memoryview(self.cells).cast("B").cast("d")
        return [cells[start : start + ROW] for start in range(0, len(cells), ROW)]


class Metrics:
    """The client library's own counters take a lock, and across processes cost several times as much."""

    def __init__(self, board: Board, routes: Iterable[str]) -> None:
        names = ["other", *sorted(set(routes))]
        self._blocks = {name: len(GAUGES) + n * BLOCK for n, name in enumerate(names)}
        assert len(names) <= MAX_ROUTES
        self._rows = board.rows()
        self._own = self._rows[board.row]

    def count(self, route: str, status: int, seconds: float) -> None:
        own, block = self._own, self._blocks.get(route, len(GAUGES))
        own[block + bisect_left(BUCKETS, seconds)] += 1
        own[block + SUM] += seconds
        own[block + STATUSES[status]] += 1

    async def keep_sampling(self, service: Service) -> None:
        while True:
            self.sample(service)
            due = monotonic() + SAMPLE_SECONDS
            await asyncio.sleep(SAMPLE_SECONDS)
            self._own[LAG] = max(monotonic() - due, 0)

    def sample(self, service: Service) -> None:
        sessions = service.in_memory()
        self._own[SOCKETS] = service.sockets
        self._own[SESSIONS] = len(sessions)
        self._own[WAITING] = sum(live.waiting for live in sessions)
        self._own[MEMORY] = psutil.Process().memory_info().rss

    def collect(self) -> Iterator[Metric]:
        totals = [sum(column) for column in zip(*self._rows, strict=True)]
        totals[LAG] = max(row[LAG] for row in self._rows)
        for (name, meaning), value in zip(GAUGES.items(), totals, strict=False):
            yield GaugeMetricFamily(name, meaning, value)

        requests = CounterMetricFamily("rollbook_requests", "HTTP requests.", labels=["route", "status"])
        times = HistogramMetricFamily("rollbook_request_seconds", "Time to start a reply.", labels=["route"])
        for route, start in self._blocks.items():
            block = totals[start : start + BLOCK]
            for status, place in STATUSES.items():
                if block[place]:
                    requests.add_metric([route, str(status)], block[place])
            if block[SUM]:
                bounds = [*(str(float(bound)) for bound in BUCKETS), "+Inf"]
                times.add_metric([route], list(zip(bounds, accumulate(block[:SUM]), strict=True)), block[SUM])
        yield requests
        yield times
