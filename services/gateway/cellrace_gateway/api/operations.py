"""Every JSON route: those that the modules of this folder declare on an `api` of their own."""

import pkgutil
from importlib import import_module

from cellrace_gateway import api
from cellrace_gateway.api.calls import Operation

OPERATIONS: list[Operation] = [
    operation
    for found in pkgutil.walk_packages(api.__path__, f"{api.__name__}.")
    if found.name != __name__ and hasattr(module := import_module(found.name), "api")
    for operation in module.api.operations
]
