"""Writes the engine's variants into the files of those who cannot import the engine."""

import json
from pathlib import Path

from cellrace_engine.variants import VARIANTS

ROOT = Path(__file__).parents[1]
LITERAL = '''"""The variants' names. scripts/schemas writes this file from the engine's list."""

from typing import Literal

Variant = Literal[
{names}]
'''


def generated() -> dict[Path, str]:
    """The text that each file should have."""
    names = "".join(f'    "{name}",\n' for name in VARIANTS)
    rules = {
        name: {
            "columns": variant.columns,
            "cells": variant.cells,
            "sameSuit": variant.same_suit,
            "kingsOnly": variant.kings_only,
            "dealtToCells": variant.dealt_to_cells,
        }
        for name, variant in VARIANTS.items()
    }
    return {
        ROOT / "shared/protocol/cellrace_protocol/variants.py": LITERAL.format(names=names),
        ROOT / "clients/web/src/rules/variants.json": json.dumps(rules, indent=2) + "\n",
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
