"""The service's Prometheus metrics.

Several workers use the client library's multiprocess mode: each counts in files of its own, in a folder that
they share, and a scrape adds the files up.
"""

import asyncio
import os
from functools import cache, partial
from time import monotonic

import psutil
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics
from prometheus_client.multiprocess import MultiProcessCollector

from rollbook.play.service import Service

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
"""It names the shared folder. The library chooses its mode by it, once, when it is imported."""

SAMPLE_SECONDS = 1
BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Metrics:
    """One worker's counters and gauges. `registry` collects those of all the workers."""

    def __init__(self, workers: int) -> None:
        # Multiprocess mode has no `_created` series, and one worker should show what several do.
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = own = CollectorRegistry()
        requests = Counter("rollbook_requests", "HTTP requests.", ["route", "status"], registry=own)
        seconds = Histogram(
            "rollbook_request_seconds", "Time to start a reply.", ["route"], registry=own, buckets=BUCKETS
        )
        # `labels` checks and converts its arguments at every call.
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)

        total = partial(Gauge, registry=own, multiprocess_mode="livesum")
        self._sockets = total("rollbook_sockets", "Open websockets.")
        self._sessions = total(
            "rollbook_sessions_in_memory", "Sessions whose state is cached, counted once for each worker."
        )
        self._waiting = total(
            "rollbook_commands_waiting", "Commands that have arrived and have not been answered."
        )
        self._memory = total("rollbook_resident_bytes", "The workers' resident memory.")
        self._lag = Gauge(
            "rollbook_loop_lag_seconds",
            "How late the slowest worker's event loop last woke.",
            registry=own,
            multiprocess_mode="livemax",
        )

        if workers > 1 and FOLDER_VARIABLE in os.environ:
            self.registry = CollectorRegistry()
            MultiProcessCollector(self.registry)  # type: ignore[no-untyped-call]
            # A first series opens each file now, so that no request fails if the folder is removed.
            self._requests("other", 404)
            self._seconds("other")

    def count(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).inc()
        self._seconds(route).observe(seconds)

    async def keep_sampling(self, service: Service) -> None:
        while True:
            self.sample(service)
            due = monotonic() + SAMPLE_SECONDS
            await asyncio.sleep(SAMPLE_SECONDS)
            self._lag.set(max(monotonic() - due, 0))

    def sample(self, service: Service) -> None:
        sessions = service.in_memory()
        self._sockets.set(service.sockets)
        self._sessions.set(len(sessions))
        self._waiting.set(sum(live.waiting for live in sessions))
        self._memory.set(psutil.Process().memory_info().rss)
