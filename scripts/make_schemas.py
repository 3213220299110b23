"""Writes websocket.json (JSON Schema) and openapi.json into the folder that it is given."""

import inspect
import json
import re
import sys
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args, get_type_hints

from msgspec.json import schema_components
from msgspec.structs import fields
from starlette.responses import Response

from cellrace_gateway.api.calls import STATUSES, Operation
from cellrace_gateway.api.operations import OPERATIONS
from cellrace_protocol.bodies.problem import Problem
from cellrace_protocol.limits import MAX_DEAL, MAX_ROUNDS, MAX_SEATS
from cellrace_protocol.messages import Message
from cellrace_protocol.requests import Request
from cellrace_protocol.shapes import Variant

Json = dict[str, Any]

PARAMETERS: dict[str, Json] = {
    "day": {"type": "string", "format": "date"},
    "deal": {"type": "integer", "minimum": 1, "maximum": MAX_DEAL},
    "limit": {"type": "integer", "minimum": 1, "maximum": 200, "default": 50},
    "month": {"type": "string", "pattern": "^[0-9]{4}-[0-9]{2}$"},
    "offset": {"type": "integer", "minimum": 0, "maximum": 10**9, "default": 0},
    "round": {"type": "integer", "minimum": 1, "maximum": MAX_ROUNDS},
    "seat": {"type": "integer", "minimum": 0, "maximum": MAX_SEATS - 1},
    "variant": {"enum": list(get_args(Variant))},
}
FILES = {".csv": "text/csv", ".ics": "text/calendar", ".png": "image/png"}
SECURITY: dict[str, list[Json]] = {
    "required": [{"token": []}],
    "optional": [{}, {"token": []}],
    "unused": [],
}


def websocket_schema() -> Json:
    """Each direction is made apart, since both have a `hint`."""
    definitions: Json = {}
    for side, union in (("client", Request), ("server", Message)):
        (whole,), parts = schema_components([union], ref_template=f"#/$defs/{side}.{{name}}")
        definitions[f"{side}.message"] = whole
        definitions |= {f"{side}.{name}": part for name, part in parts.items()}
    message = {"$ref": "#/$defs/server.message"}
    definitions["server.frame"] = {"anyOf": [message, {"type": "array", "items": message}]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "cellrace WebSocket messages",
        "description": "A client's frame is a `client.message`, and the server's a `server.frame`.",
        "anyOf": [{"$ref": "#/$defs/client.message"}, {"$ref": "#/$defs/server.frame"}],
        "$defs": definitions,
    }


def openapi() -> Json:
    named = [Problem, *(shape for each in OPERATIONS for shape in (each.body, _answer(each)))]
    shapes = [shape for shape in dict.fromkeys(named) if shape not in (None, bytes)]
    references, components = schema_components(shapes, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(shapes, references, strict=True))
    paths: dict[str, Json] = {}
    for operation in OPERATIONS:
        described = _described(operation, schemas)
        paths.setdefault(operation.path, {})[operation.method.lower()] = described
    codes = ", ".join(f"{status} `{code}`" for code, status in STATUSES.items())
    failure = {"description": f"{codes}; any other code is a 409.", **_json(schemas[Problem])}
    return {
        "openapi": "3.1.0",
        "info": {"title": "cellrace", "version": version("cellrace")},
        "paths": paths | _host_routes(),
        "components": {
            "schemas": components,
            "responses": {"Failure": failure},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _described(operation: Operation, schemas: dict[Any, Json]) -> Json:
    answer = _answer(operation)
    described: Json = {
        "operationId": operation.handler.__name__,
        "description": inspect.getdoc(operation.handler),
        "security": SECURITY[operation.token],
        "parameters": [
            *(_parameter(name, "path") for name in re.findall(r"{(\w+)}", operation.path)),
            *(_parameter(name, "query") for name in operation.query),
        ],
        "responses": _responses(
            operation.status, _json(schemas[answer]) if answer else _file(operation.path)
        ),
    }
    if operation.body is bytes:
        text = {"text/plain": {"schema": {"type": "string"}}}
        described["requestBody"] = {"required": True, "content": text}
    elif operation.body:
        is_required = any(field.required for field in fields(operation.body))
        described["requestBody"] = {"required": is_required, **_json(schemas[operation.body])}
    return described


def _file(path: str) -> Json:
    media_type = FILES.get(Path(path).suffix)
    return {"content": {media_type: {}}} if media_type else {}


def _host_routes() -> dict[str, Json]:
    status = _json({"type": "object", "properties": {"status": {"type": "string"}}})
    routes = {
        "healthz": ("The gateway is alive.", status),
        "readyz": ("The server is ready to carry a move.", status),
    }
    return {
        f"/{name}": {
            "get": {"operationId": name, "description": words, "responses": _responses(200, body)}
        }
        for name, (words, body) in routes.items()
    }


def _answer(operation: Operation) -> Any:
    answer = get_type_hints(operation.handler)["return"]
    return None if answer in (type(None), Response) else answer


def _parameter(name: str, place: str) -> Json:
    schema = PARAMETERS.get(name, {"type": "string"})
    return {"name": name, "in": place, "required": place == "path", "schema": schema}


def _responses(status: int, body: Json) -> Json:
    failure = {"$ref": "#/components/responses/Failure"}
    success = {"description": HTTPStatus(status).phrase, **body}
    return {str(status): success, "4XX": failure, "503": failure}


def _json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


if __name__ == "__main__":
    for file, document in {"websocket.json": websocket_schema(), "openapi.json": openapi()}.items():
        Path(sys.argv[1], file).write_text(json.dumps(document, indent=2) + "\n", encoding="utf-8")
