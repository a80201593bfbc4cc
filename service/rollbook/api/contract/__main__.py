"""Writes the contracts into the folder openapi/. `make contracts` runs it."""

from pathlib import Path

from rollbook.api.app import create_api
from rollbook.api.contract import document
from rollbook.settings import Settings

api = create_api(Settings.model_construct())
for name in ("openapi", "asyncapi"):
    Path("openapi", f"{name}.json").write_bytes(document(api, name))
