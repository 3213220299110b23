"""Checks the store against the ledger: all the time, after each fault, and at the end.

It reads the stores directly. A gateway would wake a room, and so hide a missed deadline.
"""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import closing

import httpx
import msgspec
from sqlalchemy import select

from cellrace_archive import tables
from cellrace_protocol.bodies.events import StandingsPage
from cellrace_protocol.errors import RequestError
from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.history import days, progress
from cellrace_store.schema.event_log import Ended, decode_entries
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import RoomRecord, UnreadableLog, decode_log
from cellrace_store.store import Store
from loadtests.faults.deployment import Deployment
from loadtests.faults.duel_checks import check_duel, games_of_duels
from loadtests.faults.event_checks import EventStory
from loadtests.faults.ledger import Ledger, Told
from loadtests.faults.result_checks import Results
from loadtests.faults.room_checks import Violation, check_room, ended_by, overdue

AUDIT_SECONDS = 0.1
POLL_SECONDS = 0.1
START_SECONDS = 120.0
DRAIN_SECONDS = 60.0
# Longer than the tables' short time limits, so that none of them passes during the last checks.
NEAR_MS = 25_000
LOGS_A_READ = 500


class Stuck(Exception):
    """The deployment did not recover, so the run cannot go on."""


class Checker:
    def __init__(
        self, deployment: Deployment, ledger: Ledger, store: Store, http: httpx.AsyncClient
    ) -> None:
        self._deployment = deployment
        self._ledger = ledger
        self._store = store
        self._http = http

    async def keep_auditing(self) -> None:
        """What a client has been told must be in the log now, not just in the end."""
        ledger, cluster = self._ledger, self._deployment.cluster
        while True:
            await asyncio.sleep(AUDIT_SECONDS)
            began = time.monotonic()
            told, ledger.unaudited = ledger.unaudited, {}
            try:
                records = await self._records(room for room, _ in told)
            except StoreUnavailable:
                ledger.unaudited = told | ledger.unaudited
                continue
            for (room, seat), seq in told.items():
                seats = records[room].seats if room in records else []
                if seat < len(seats) and len(seats[seat].commands) >= seq:
                    continue
                if cluster and began < cluster.settled_since:
                    # A primary that wakes answers from its old data, until it hears of the new one.
                    ledger.unaudited.setdefault((room, seat), seq)
                else:
                    ledger.accuse("unstored", f"{room}: command {seq} of seat {seat} was told")

    async def until_ready(self) -> None:
        """Wait until every process is up, and the partitions are shared out."""
        await self._until(self._unready, START_SECONDS)

    async def until_recovered(self) -> None:
        """Wait until play goes on, followers have caught up, and due deadlines have fired."""
        ledger = self._ledger
        await self.until_ready()
        began, now = time.monotonic(), self._deployment.clock.now()
        followers = list(ledger.following)
        stored: dict[str, RoomRecord] = {}

        async def behind() -> Violation | None:
            if not stored:
                stored.update(await self._records(room.id for room in followers))
            for room, sent_at in ledger.unanswered.items():
                if sent_at < began:
                    return "stuck", f"a command in {room.id} has no answer"
            for room in ledger.following.intersection(followers):
                if room.id in stored and room.state.v < stored[room.id].v:
                    return "behind", f"a follower of {room.id} stays at v {room.state.v}"
            if await self._connections() < ledger.clients:
                return "stuck", "a client has not connected again"
            return await self._overdue({*stored, *ledger.deserted}, now)

        await self._until(behind, self._deployment.plan.patience)
        for room in ledger.following:
            ledger.note_view(room.state)

    async def until_readable(self) -> None:
        """After a run that broke off in a failover, the last checks must wait for its end."""

        async def unreadable() -> None:
            await self._records(await self._in_redis("room"))
            await self._store.players.accounts(self._ledger.tokens)

        await self._until(unreadable, self._deployment.plan.patience)

    async def check_players(self) -> dict[str, str]:
        """Every token that a client was given must still work. Return those that do."""
        ledger, working = self._ledger, {}
        for player, token in ledger.tokens.items():
            try:
                await self._store.players.authenticate(token)
                working[player] = token
            except RequestError as error:
                ledger.accuse("player", f"{player}: {error.message}")
        ledger.counts["players"] = len(working)
        return working

    async def check_rooms(self) -> dict[str, RoomRecord]:
        """Check every log in the store, also those of which no client has heard."""
        ledger = self._ledger
        rooms = await self._in_redis("room")
        rooms |= set(filter(keys.is_room_id, await self._in_archive()))
        for room in ledger.rooms.keys() - rooms:
            ledger.accuse("lost", f"{room} has no log")
        records = await self._records(rooms)
        for room, record in records.items():
            for kind, text in check_room(record, ledger.rooms.get(room) or Told()):
                ledger.accuse(kind, f"{room}: {text}")
            ledger.counts["rooms"] += 1
            ledger.counts["countdowns fired"] += record.purpose.mode == "race" and record.is_dealt
            for seat in record.seats:
                if cause := ended_by(record, seat):
                    ledger.counts[f"games ended by the {cause}"] += 1
            await asyncio.sleep(0)
        return records

    async def until_quiet(self) -> None:
        """With the players gone: wait for the deadlines that are near, the effects and results."""
        connection = self._store.connection

        async def busy() -> Violation | None:
            soon = self._deployment.clock.now() + NEAR_MS
            if violation := await self._overdue(self._ledger.deserted, soon):
                return violation
            for own in map(keys.PartitionKeys, range(self._store.partitions)):
                if any(await connection.many([("HLEN", own.effects), ("XLEN", own.results)])):
                    return "stuck", f"{own.effects} or {own.results} is not emptied"
            if await connection.call("ZCOUNT", keys.DUELS_DUE, "-inf", soon):
                return "stuck", "a duel stays due"
            return None

        await self._until(busy, DRAIN_SECONDS)

    async def until_archived(self) -> None:
        """Wait until all that has ended has left Redis. The last checks then read the archive."""
        store = self._store

        async def left() -> Violation | None:
            await asyncio.sleep(5 * POLL_SECONDS)
            rooms = await self._records(await self._in_redis("room"))
            ended = {room for room, record in rooms.items() if record.phase == "ended"}
            if waiting := await progress.count_waiting(store):
                return "unarchived", f"{waiting} logs and rated races wait in Redis"
            if closed := await days.closed_days(store):
                return "unarchived", f"the closed days {closed} are in Redis"
            if ended := ended | (await self._in_redis("event") & self._ledger.events.keys()):
                return "unarchived", f"the ended {min(ended)} is in Redis"
            return None

        await self._until(left, 3 * self._deployment.plan.linger + DRAIN_SECONDS)
        self._ledger.counts["logs archived"] = len(await self._in_archive())

    async def check_events(self, records: dict[str, RoomRecord]) -> None:
        ledger = self._ledger
        rooms: defaultdict[str, dict[str, RoomRecord]] = defaultdict(dict)
        for room, record in records.items():
            if isinstance(record.purpose, EventGame):
                rooms[record.purpose.event][room] = record
        for event, told in ledger.events.items():
            log = await self._store.logs.get(event) or b""
            entries = [entry for some in decode_entries(log) for entry in some]
            if not any(isinstance(entry, Ended) for entry in entries):
                ledger.accuse("lost", f"{event} was shown as ended, and its log does not end")
                continue
            story = EventStory(entries, rooms[event])
            answer = (await self._http.get(f"/api/events/{event}/standings")).raise_for_status()
            shown = msgspec.json.decode(answer.content, type=StandingsPage).entries
            outages = ledger.outages + ledger.partition_outages[keys.partition_of(event)]
            for kind, text in (*story.check(told, outages), *story.check_standings(shown)):
                ledger.accuse(kind, f"{event}: {text}")
            ledger.counts[f"{story.terms.pace} events"] += 1
            ledger.counts["entries acknowledged"] += len(told.entered)
            ledger.counts["results in events"] += len(story.finished)
            ledger.counts["wins in events"] += sum(entry.wins for entry in shown)
            ledger.counts["starts moved by an outage"] += story.moved_starts

    def check_duels(self, records: dict[str, RoomRecord]) -> None:
        for duel, games in games_of_duels(records).items():
            for kind, text in check_duel(games):
                self._ledger.accuse(kind, f"{duel}: {text}")
            self._ledger.counts["duels decided"] += games[0].is_decided

    async def check_results(self, records: dict[str, RoomRecord], tokens: dict[str, str]) -> None:
        self.check_duels(records)
        ledger, results = self._ledger, Results(records)
        async for kind, text in results.check(self._http, tokens):
            ledger.accuse(kind, text)
        for day, attempts in results.attempts.items():
            (begun,) = await self._store.days.begun([day])
            if begun != len(attempts):
                ledger.accuse(
                    "attempt", f"{day} counts {begun} attempts, for {len(attempts)} played"
                )
        ledger.counts["days"] = len(results.attempts)
        ledger.counts["ranked results"] = sum(map(len, results.boards.values()))
        ledger.counts["rated races"] = len(set().union(*results.rated.values()))

    def check_logs(self) -> None:
        secrets = {token.partition(".")[2] for token in self._ledger.tokens.values()}
        for log in self._deployment.folder.glob("*.log"):
            text = log.read_text()
            if "Traceback" in text:
                self._ledger.accuse("crash", f"{log.name} has a traceback")
            if any(secret in text for secret in secrets):
                self._ledger.accuse("token", f"{log.name} has a token")

    async def _until(
        self, obstacle: Callable[[], Awaitable[Violation | None]], seconds: float
    ) -> None:
        deadline = time.monotonic() + seconds
        while True:
            await self._deployment.revive()
            try:
                violation = await obstacle()
            except (StoreUnavailable, httpx.HTTPError) as error:
                violation = "stuck", repr(error)
            if violation is None:
                return
            if time.monotonic() > deadline:
                self._ledger.accuse(violation[0], f"{violation[1]} after {seconds:g} s")
                raise Stuck
            await asyncio.sleep(POLL_SECONDS)

    async def _unready(self) -> Violation | None:
        deployment, store = self._deployment, self._store
        await store.refresh()
        workers = await store.roster.workers()
        pids = {service.popen.pid for service in deployment.of_kind("game")}
        if {int(worker.split("-")[-2]) for worker in workers} != pids:
            return "stuck", f"the roster is {workers}"
        for partition in range(store.partitions):
            owner = await store.connection.call("GET", keys.PartitionKeys(partition).lease)
            if owner != workers[partition % len(workers)].encode():
                return "stuck", f"partition {partition} belongs to {owner}"
        for url in deployment.urls:
            (await self._http.get(f"{url}/readyz")).raise_for_status()
        return None

    async def _connections(self) -> int:
        count = 0
        for gateway in self._deployment.of_kind("gateway"):
            # A gateway's page has every process's metrics, and its own come first.
            page = (await self._http.get(f"http://127.0.0.1:{gateway.metrics_port}/metrics")).text
            count += int(re.findall(r"^cellrace_connections\S* (\d+)", page, re.MULTILINE)[0])
        return count

    async def _overdue(self, rooms: set[str], now: int) -> Violation | None:
        for room, record in (await self._records(rooms)).items():
            if record.phase == "ended":
                self._ledger.deserted.discard(room)
            elif deadline := overdue(record, now):
                return "deadline", f"the {deadline} of {room} has not fired"
        return None

    async def _in_redis(self, kind: str) -> set[str]:
        connection, stored = self._store.connection, []
        for node in await connection.nodes():
            with closing(await connection.link(node)) as link:
                stored += await link.call("KEYS", f"{keys.PATTERN}}}:{kind}:*")
        return {key.decode().rpartition(":")[2] for key in stored}

    async def _in_archive(self) -> list[str]:
        ids = select(tables.logs.c.id)
        return await self._store.archive.read(lambda sql: list(sql.connection.scalars(ids)))

    async def _records(self, rooms: Iterable[str]) -> dict[str, RoomRecord]:
        unique, records = list(set(rooms)), {}
        for start in range(0, len(unique), LOGS_A_READ):
            logs = await self._store.logs.get_many(unique[start : start + LOGS_A_READ])
            for room, log in logs.items():
                try:
                    records[room] = decode_log(log)
                except UnreadableLog as error:
                    self._ledger.accuse("lost", f"{room} cannot be read: {error}")
        return records
