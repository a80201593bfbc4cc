"""Probes for whatever runs the service."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from sqlalchemy import select

from rollbook.api.access import service_of
from rollbook.api.bodies import reply
from rollbook.api.metrics import Metrics
from rollbook.store.database import CONNECT_SECONDS, Query
from rollbook.store.schema import sessions

router = APIRouter(tags=["Operations"])

PING = Query(select(sessions.c.id).limit(1))


@router.get("/healthz")
async def check_health() -> Response:
    """The process is alive."""
    return reply({"status": "ok"})


@router.get("/readyz")
async def check_readiness(request: Request) -> Response:
    """The process can reach its database."""
    await service_of(request).database.fetch(PING, CONNECT_SECONDS)
    return reply({"status": "ok"})


@router.get("/metrics", response_class=PlainTextResponse)
async def get_metrics(request: Request) -> Response:
    """Prometheus metrics, for all the workers together. They name no session."""
    metrics: Metrics = request.state.metrics
    metrics.sample(service_of(request))
    return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
