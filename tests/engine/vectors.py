import json
from dataclasses import asdict
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "vectors"


def cases(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text().splitlines()]


def as_json(record):
    return json.loads(json.dumps(asdict(record)))
