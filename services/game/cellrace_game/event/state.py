"""An event in its worker: its state, what it has still to store, and who was seen when."""

from cellrace_game.absence import Attendance
from cellrace_game.changes import Changes
from cellrace_store.schema import event_log as log
from cellrace_store.schema.effects import ListEvent, Send
from cellrace_store.schema.event_commands import DEALT_STAGES, SetGame, Stage
from cellrace_store.schema.event_state import EventState


class Event:
    def __init__(self, event_id: str, state: EventState, now: int) -> None:
        self.id = event_id
        self.state = state
        self.new_entries: list[log.Entry] = []
        self.deadline: int | None = None
        self.attendance = Attendance(now)
        # When a game last ended or was dropped, since which the other players have been waiting.
        self.last_ended_at = now

    def record(self, entry: log.Entry) -> None:
        self.state.apply(entry)
        self.new_entries.append(entry)

    def see(self, player: str, now: int) -> None:
        if player in self.state.entrants:
            self.attendance.see(player, now)

    def order(self, stage: Stage, player: str, round_: int) -> SetGame:
        """What brings an entrant's game to that stage."""
        state, terms = self.state, self.state.terms
        entrant = state.entrants[player]
        game = entrant.games[round_]
        starts_at = state.round_starts_at if terms.pace == "live" else game.dealt_at
        ends_at = starts_at + 1000 * terms.time_limit
        is_dealt = stage in DEALT_STAGES and terms.source != "daily"
        return SetGame(
            room=game.room,
            origin=None,
            stage=stage,
            event=self.id,
            round=round_,
            club=terms.club,
            player=player,
            bot=entrant.bot,
            variant=terms.variant,
            source=terms.source,
            time_limit=terms.time_limit,
            starts_at=starts_at,
            ends_at=min(ends_at, terms.ends_at or ends_at),
            deal=terms.deals[round_ - 1] if is_dealt else None,
            day=state.day,
            delay=terms.delay,
        )

    def order_all(self, stage: Stage, round_: int, out: Changes) -> None:
        """Bring the round's unfinished games to that stage."""
        if players := self.state.unfinished.get(round_):
            out.effects.append(Send(self.id, [self.order(stage, each, round_) for each in players]))

    def relist(self, out: Changes) -> None:
        state, terms = self.state, self.state.terms
        is_listed = terms.listed and state.closed_at is None
        at = terms.starts_at or state.created_at
        out.effects.append(ListEvent(self.id, at, is_listed, terms.club, state.is_cancelled))
