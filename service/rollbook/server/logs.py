"""The service's log: a JSON object to a line, on standard error."""

import json
import logging
import re
from datetime import UTC, datetime

from rollbook.api.observing import request_id
from rollbook.settings import Settings


class JsonLines(logging.Formatter):
    """A formatter that writes JSON and strikes out tokens, which an exception may quote."""

    def __init__(self, admin_token: str | None) -> None:
        super().__init__()
        self._tokens = re.compile(r"rb_[\w-]{32}" + (f"|{re.escape(admin_token)}" if admin_token else ""))

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage().strip(),
            "process": record.process,
            "request_id": request_id.get(),
            **getattr(record, "fields", {}),
            "exception": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps({name: self._clean(value) for name, value in line.items() if value is not None})

    def _clean(self, value: object) -> object:
        return self._tokens.sub("[token]", value) if isinstance(value, str) else value


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(settings.admin_token.get_secret_value() if settings.admin_token else None))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("rollbook").setLevel(logging.INFO)
    logging.captureWarnings(True)
