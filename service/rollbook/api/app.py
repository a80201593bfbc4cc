"""The application: the one place where everything is wired together."""

import gc
import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from rollbook.api import (
    commands,
    contract,
    feed,
    health,
    log,
    pages,
    recaps,
    sessions,
    state,
    systems,
    tokens,
    transfer,
)
from rollbook.api.compressing import CompressedReads
from rollbook.api.metrics import Metrics
from rollbook.api.observing import Observed
from rollbook.api.parameters import check_declared_query
from rollbook.api.problems import answer
from rollbook.api.shortcut import Shortcut
from rollbook.games import GAMES, REFUSED
from rollbook.history.codec import codec_of
from rollbook.play.service import running
from rollbook.settings import Settings
from rollbook_rules.refusal import Refusal

ROUTERS = (
    commands.router,
    state.router,
    log.router,
    recaps.router,
    transfer.router,
    sessions.router,
    tokens.router,
    systems.router,
    feed.router,
    health.router,
    pages.router,
)


def create_api(settings: Settings) -> FastAPI:
    metrics = Metrics(settings.workers)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, object]]:
        assert settings.database_url
        async with running(settings, settings.database_url.get_secret_value()) as service:
            for game, cause in REFUSED.items():
                logging.getLogger("rollbook").error("The game %s cannot be registered. %s", game, cause)
            _tune_runtime()
            service.tasks.spawn(metrics.keep_sampling(service))
            yield {"service": service, "metrics": metrics}

    errors = (Refusal, RequestValidationError, HTTPException, ClientDisconnect, Exception)
    api = FastAPI(
        title="Rollbook",
        version=version("rollbook"),
        lifespan=lifespan,
        exception_handlers=dict.fromkeys(errors, answer),
        generate_unique_id_function=lambda route: route.name,
        openapi_url=None,
        redirect_slashes=False,
    )
    for router in ROUTERS:
        # Pages and probes are called with whatever a link or a monitor adds.
        strict = router.prefix.startswith("/v1")
        api.include_router(router, dependencies=[Depends(check_declared_query)] if strict else [])
    contract.install(api)
    api.state.metrics = metrics
    return api


def create_app(settings: Settings) -> ASGIApp:
    api = create_api(settings)
    # Tokens are never cookies, so any page may call: it can do only what its own token allows.
    open_to_pages = CORSMiddleware(
        CompressedReads(api),
        allow_origins=["*"],
        allow_methods=["GET", "POST", "PATCH", "DELETE"],
        allow_headers=["Authorization", "Content-Type", "Idempotency-Key", "If-Match", "X-Request-Id"],
        expose_headers=["ETag", "Idempotent-Replayed", "Retry-After", "X-Request-Id"],
        allow_private_network=True,
        max_age=7200,
    )
    return Observed(Shortcut(commands.router, "post_action", open_to_pages), settings, api.state.metrics)


def _tune_runtime() -> None:
    """Build what lasts, and spare the collector from ever scanning it again."""
    for system in GAMES.values():
        codec_of(system)
    gc.collect()
    gc.freeze()
    # Closed connections leave cycles, which only the older generations' collections free.
    gc.set_threshold(20_000, 1, 1)
    # While a thread works out odds, the event loop waits this long each time that it wakes.
    sys.setswitchinterval(0.0002)
