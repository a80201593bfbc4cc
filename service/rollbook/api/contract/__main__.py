"""The program that writes openapi/, for the shipped games, and the Python client's types.

`make contracts` runs it.
"""

from pathlib import Path

from rollbook.api.app import create_api
from rollbook.api.contract import document
from rollbook.api.contract.client_types import client_types
from rollbook.settings import Settings
from rollbook_rules.registry import SHIPPED

api = create_api(Settings.model_construct())
shipped = tuple(SHIPPED.values())
for name in ("openapi", "asyncapi"):
    Path("openapi", f"{name}.json").write_bytes(document(api, name, shipped))
Path("service/rollbook/client/shapes.py").write_text(client_types(api))
