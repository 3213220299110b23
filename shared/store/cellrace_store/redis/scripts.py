"""The Lua scripts in lua/, each with the digest that Redis knows it by."""

import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Script:
    source: str
    sha: str
    writes: bool


@cache
def script(name: str) -> Script:
    source = (files("cellrace_store.redis") / "lua" / f"{name}.lua").read_text(encoding="utf-8")
    return script_of(source)


def script_of(source: str) -> Script:
    sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
    return Script(source, sha, writes="no-writes" not in source.partition("\n")[0])
