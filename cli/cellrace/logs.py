"""Log lines, as text or JSON. Either way a record is one line, whatever its message holds."""

import json
import logging
import sys
from datetime import UTC, datetime

from cellrace.settings import Common


class _Formatter(logging.Formatter):
    def __init__(self, service: str, as_json: bool) -> None:
        super().__init__()
        self._service = service
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, message = record.levelname.lower(), record.getMessage()
        trace = self.formatException(record.exc_info) if record.exc_info else None
        if self._as_json:
            line = {"time": time, "level": level, "service": self._service, "pid": record.process}
            line |= {"logger": record.name, "message": message}
            return json.dumps(line | ({"traceback": trace} if trace else {}))
        printable = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
        text = f"{time} {level:<7} {self._service}[{record.process}] {printable}"
        return text + "".join(f"\n    {line}" for line in (trace or "").splitlines())


def start_logging(service: str, common: Common) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(service, common.log_format == "json"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # Libraries stay at warnings: below that, some of them log frames, which hold tokens.
    for package in ("cellrace", "cellrace_store", "cellrace_solver", f"cellrace_{service}"):
        logging.getLogger(package).setLevel(common.log_level.upper())
