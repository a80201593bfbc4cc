"""The base of the pydantic models: sessions, tokens and all else that stands outside a game's story."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    # A reply has every field, including those with a default.
    model_config = ConfigDict(frozen=True, extra="forbid", json_schema_serialization_defaults_required=True)
