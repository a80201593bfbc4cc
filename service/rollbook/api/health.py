"""Probes for whatever runs the service."""

from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from rollbook.api.access import service_of
from rollbook.api.bodies import reply
from rollbook.store.database import CONNECT_SECONDS, Query
from rollbook.store.tables import sessions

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
