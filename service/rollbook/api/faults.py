"""pydantic's validation errors, as faults that name a field in plain words. None repeats the input."""

from fastapi.exceptions import RequestValidationError
from pydantic_core import ErrorDetails

from rollbook.api.models import MAX_FAULTS
from rollbook_rules.data import PATTERNS_IN_WORDS
from rollbook_rules.refusal import Fault

WORDS = {
    "missing": "This field is required",
    "extra_forbidden": "There is no such field",
    "model_attributes_type": "Expected an object",
    "model_type": "Expected an object",
    "dict_type": "Expected an object",
    "too_long": "Expected at most {max_length} items",
}


def parameter_faults(error: RequestValidationError) -> list[Fault]:
    return [_fault(found) for found in error.errors() if found["loc"][0] != "body"]


def body_faults(error: RequestValidationError) -> list[Fault]:
    return [_fault(found) for found in error.errors()[:MAX_FAULTS] if found["loc"][0] == "body"]


def _fault(error: ErrorDetails) -> Fault:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error["loc"][1:])
    field = "".join(steps).removeprefix(".")[:200] or "body"
    context = error.get("ctx", {})
    if words := PATTERNS_IN_WORDS.get(context.get("pattern", "")):
        cause = f"Expected {words}"
    else:
        cause = WORDS.get(error["type"], "").format_map(context) or error["msg"].removeprefix("Value error, ")
    return Fault(field=field, detail=f"{field}: {cause}.")
