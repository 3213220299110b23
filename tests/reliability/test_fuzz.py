"""Damaged and senseless input, for the decoders alone and for a running gateway."""

import json
import re
import time
from typing import get_args
from urllib.parse import quote

import httpx
import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.sync.client import connect

from cellrace_gateway.api.operations import OPERATIONS
from cellrace_protocol.bodies.events import NewEvent
from cellrace_protocol.requests import Request
from loadtests.faults.fuzz import TARGETS

seeded = settings(derandomize=True, database=None, deadline=None)

EVENT = {"title": "Title", "pace": "open", "deals": [1]}
EDGES = [0, 1, -1, 2**31, 2**53 + 1, 2**63 - 1, -(2**63), 2**64 - 1, "", "daily", "0-queue", "\0"]
scalars = st.none() | st.booleans() | st.sampled_from(EDGES) | st.floats() | st.text(max_size=8)
values = st.one_of(scalars, st.lists(scalars, max_size=2), st.dictionaries(st.text(), scalars))


def soon():
    return 1000 * (int(time.time()) + 3600)


@st.composite
def damaged(draw, seeds):
    data = bytearray(draw(st.sampled_from(seeds)))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 3))] = draw(st.binary(max_size=4))
    return bytes(data)


@pytest.mark.parametrize("name", TARGETS)
def test_a_decoder_takes_damaged_input(name):
    target, seeds = TARGETS[name]

    @settings(seeded, max_examples=300)
    @given(damaged(seeds) | st.binary())
    def check(data):
        target(data)

    check()


def test_a_log_with_any_field_replaced_is_read_or_set_aside():
    target, (seed,) = TARGETS["log"]

    def variations(value):
        yield from [None, True, 0.5, [], {}, *EDGES]
        for index, item in enumerate(value if isinstance(value, list) else ()):
            yield from ([*value[:index], each, *value[index + 1 :]] for each in variations(item))

    unpacker = msgpack.Unpacker()
    unpacker.feed(seed)
    logs = [msgpack.packb(record) for record in variations(unpacker.unpack())]
    assert len(logs) > 500
    for log in logs:
        target(log)


@pytest.mark.parametrize("codec", ["json", "msgpack"])
def test_every_request_gets_an_answer_that_is_no_failure_of_the_server(guarded, codec):
    encode, decode = (json.dumps, json.loads) if codec == "json" else (msgpack.packb, msgpack.loads)
    token = httpx.post(f"{guarded.url}/api/players", trust_env=False).json()["token"]
    address = f"ws{guarded.url.removeprefix('http')}/ws"

    def answers(*requests):
        with connect(address, subprotocols=[f"cellrace.v1.{codec}"], proxy=None) as link:
            for ref, request in enumerate([{"t": "hello", "token": token}, *requests]):
                link.send(encode(request | {"ref": ref}))
                found = []
                while not found:
                    frame = decode(link.recv(20))
                    listed = frame if isinstance(frame, list) else [frame]
                    found = [each for each in listed if each.get("ref") == ref or is_unread(each)]
                yield found[0]

    def is_unread(message):
        return message.get("code") == "bad_message" and "ref" not in message

    _, solo, race = answers(*({"t": "create", "mode": m, "deal": 1} for m in ("solo", "race")))
    bearer, terms = {"Authorization": f"Bearer {token}"}, EVENT | {"ends_at": soon()}
    event = httpx.post(f"{guarded.url}/api/events", json=terms, headers=bearer, trust_env=False)
    event = event.json()["event"]
    httpx.post(f"{guarded.url}/api/events/{event}/entry", headers=bearer, trust_env=False)
    # An event's id where a room's belongs, and the other way round, too.
    rooms = st.sampled_from([solo["room"], race["room"], event, "0-queue", "9999-aaaaaaaaaaaa"])
    # A hint would wait for the solver, `match` and `rematch` for proved deals. Three are silent.
    kinds = {kind.__struct_config__.tag: kind.__struct_fields__ for kind in get_args(Request)}
    for t in "hint", "match", "rematch", "leave", "unfollow", "untrack":
        del kinds[t]

    @st.composite
    def requests(draw):
        t = draw(st.sampled_from(sorted(kinds)))
        sound = {"room": draw(rooms), "seq": 1, "move": "6a", "player": "x", "reaction": "gg"}
        path = draw(st.sampled_from(OPERATIONS)).path
        sound |= {"event": draw(rooms), "path": re.sub(r"\{\w+\}", draw(rooms), path)}
        odd = draw(st.dictionaries(st.sampled_from(kinds[t]), values, max_size=2))
        return {"t": t, "mode": "race", "deal": 1} | sound | odd

    @settings(seeded, max_examples=30)
    @given(st.lists(requests(), min_size=8, max_size=8))
    def check(batch):
        for answer in answers(*batch):
            assert "server failed" not in answer.get("message", "")

    check()
    assert "Traceback" not in guarded.logs()


def test_every_route_answers_nonsense_with_a_problem(guarded):
    words = st.text(max_size=12) | st.sampled_from(
        ["0", "-1", "9" * 30, "0000-00-00", "9999-12-31", "0001-01", "0-queue", "1-aaaaaaaaaaaa"]
    )
    names = st.sampled_from(["name", "code", "invite", "player", *NewEvent.__struct_fields__])
    sound = EVENT | {"ends_at": soon()}
    objects = st.dictionaries(names, values, max_size=3).map(
        lambda odd: json.dumps(sound | odd).encode()
    )
    operations = [each for each in OPERATIONS if each.method != "DELETE"]

    with httpx.Client(base_url=guarded.url, trust_env=False, timeout=20) as http:
        bearer = f"Bearer {http.post('/api/players').json()['token']}".encode()

        @settings(seeded, max_examples=400)
        @given(
            st.sampled_from(operations),
            st.lists(words, min_size=5, max_size=5),
            objects | damaged(TARGETS["body"][1]),
            st.sampled_from([bearer, bearer, b"Bearer", b"Bearer \xff.\xfe", b"Basic x"]),
        )
        def check(operation, texts, body, authorization):
            parts = (f"{quote(text, safe='').replace('.', '%2E') or 0}" for text in texts)
            answer = http.request(
                operation.method,
                re.sub(r"\{\w+\}", lambda _: next(parts), operation.path),
                params=dict(zip(operation.query, texts[2:], strict=False)),
                content=body,
                headers={"Authorization": authorization, "X-Forwarded-For": "203.0.113.1"},
            )
            if answer.is_error:
                assert set(answer.json()) - {"reason", "values"} == {"code", "message"}
                assert answer.status_code < 500 or "proved" in answer.json()["message"]

        check()
    assert "Traceback" not in guarded.logs()
