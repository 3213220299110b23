"""The `standings` message. What all followers share is encoded once, and its size is bounded."""

import heapq
from itertools import islice
from typing import TypeVar, cast

import msgspec

from cellrace_gateway.events import answers
from cellrace_gateway.events.answers import Names
from cellrace_gateway.events.standings import Round, Table
from cellrace_gateway.readers.events import EventCopy
from cellrace_protocol import messages
from cellrace_protocol.codecs import Codec
from cellrace_protocol.event_shapes import Placing

TOP = 10
FINISHERS = 3
# On each side of a follower's own game.
NEIGHBOURS = 2

Part = TypeVar("Part")


class Digest:
    def __init__(self, copy: EventCopy, table: Table, names: Names) -> None:
        """`names` has those of all the table's entrants."""
        self._copy = copy
        self._table = table
        self._names = names
        self._placings: dict[tuple[int, int], Placing] = {}
        self._shared: dict[tuple[Codec, int | None], tuple[messages.Standings, bytes]] = {}

    def encoded(self, player: str | None, codec: Codec) -> bytes:
        copy, table, names = self._copy, self._table, self._names
        number = copy.state.started_rounds or None
        if copy.state.terms.pace == "open" and (entrant := copy.state.entrants.get(player or "")):
            number = len(entrant.games) or None
        message, data = self._shared.get((codec, number)) or self._share(codec, number)
        if player is None or player not in table.lines:
            return data
        message.you, message.nearby = answers.standing(copy, table, names[player]), []
        round_ = table.rounds.get(number or 0)
        if round_ and (own := round_.index.get(player)) is not None:
            around = range(max(0, own - NEIGHBOURS), min(own + NEIGHBOURS + 1, len(round_.games)))
            message.nearby = [self._placing(round_, index) for index in around]
        return codec.encode(message)

    def _placing(self, round_: Round, index: int) -> Placing:
        key = (id(round_), index)
        if key not in self._placings:
            self._placings[key] = answers.placing(self._copy, round_, index, self._names)
        return self._placings[key]

    def _share(self, codec: Codec, number: int | None) -> tuple[messages.Standings, bytes]:
        copy, table, names = self._copy, self._table, self._names
        top = [answers.standing(copy, table, names[each]) for each in islice(table.lines, TOP)]
        leaders, finishers, dealt, playing = [], [], 0, 0
        if round_ := table.rounds.get(number or 0):
            games, is_live = round_.games, copy.state.terms.pace == "live"
            dealt, playing = len(games), sum(not game.is_finished for game, _ in games.values())
            leaders = [answers.placing(copy, round_, i, names) for i in range(min(TOP, dealt))]
            won_at = {
                p: ms + (0 if is_live else games[p][0].dealt_at)
                for p, ms in round_.win_times.items()
            }
            last = heapq.nlargest(FINISHERS, won_at, key=won_at.__getitem__)
            finishers = [answers.placing(copy, round_, round_.index[each], names) for each in last]

        def once(part: Part) -> Part:
            return cast(Part, msgspec.Raw(codec.encode(part)))

        message = messages.Standings(
            copy.id,
            len(table.lines),
            once(top),
            None,
            number,
            dealt,
            playing,
            once(leaders),
            once(finishers),
            [],
        )
        if waited := copy.state.waited:
            unfinished = copy.state.unfinished[copy.state.round]
            message.away = [names[p] for p in waited.players if p in unfinished and p in names]
            message.away_total, message.away_until = min(waited.total, playing), waited.until
        shared = self._shared[codec, number] = (message, codec.encode(message))
        return shared
