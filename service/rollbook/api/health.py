"""Probes for whatever runs the service."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from sqlalchemy import select

from rollbook.api.access import service_of
from rollbook.api.metrics import Metrics
from rollbook.api.routing import Route, refusals
from rollbook.models import Model
from rollbook.refusals import Unavailable
from rollbook.store.database import CONNECT_SECONDS, Query
from rollbook.store.schema import sessions

router = APIRouter(tags=["Operations"], route_class=Route)

PING = Query(select(sessions.c.id).limit(1))


class Health(Model):
    status: Literal["ok"]


@router.get("/healthz")
async def check_health() -> Health:
    """Check that the process is alive."""
    return Health(status="ok")


@router.get("/readyz", responses=refusals(Unavailable))
async def check_readiness(request: Request) -> Health:
    """Check that the process can reach its database."""
    await service_of(request).database.fetch(PING, CONNECT_SECONDS)
    return Health(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
async def get_metrics(request: Request) -> Response:
    """Prometheus metrics, for all the workers together. They name no session."""
    metrics: Metrics = request.state.metrics
    metrics.sample(service_of(request))
    return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
