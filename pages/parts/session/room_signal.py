"""The route by which a student's page learns that something has changed in her room."""

import asyncio

from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from pages.parts.session import bridge

from linklab.cli import warmup


def route() -> Route:
    """Students' pages ask it every few seconds. A rerun each would cost more than their answers do."""
    return Route(bridge.root() + "rooms/{id}", _signal)


async def _signal(request: Request) -> PlainTextResponse:
    if warmup.is_importing():
        await asyncio.to_thread(warmup.wait_for_imports)
    from linklab.teaching.rooms.registry import ROOMS

    room = ROOMS.find(request.path_params["id"])
    return PlainTextResponse(room.signal if room else "", headers={"Cache-Control": "no-store"})
