"""Cuts a duel down to what one viewer may know of it."""

from collections.abc import Mapping

from cellrace_protocol.bodies.duels import Duel, Duellist
from cellrace_protocol.bodies.ratings import RatingChange
from cellrace_protocol.shapes import Player
from cellrace_store.schema.duels import DuelRecord, Side


def duel_message(duel: DuelRecord, viewer: str | None, names: Mapping[str, Player]) -> Duel:
    own, is_decided = duel.side_of(viewer), duel.outcome == "decided"
    is_dealt_in = own is not None and own.is_dealt

    def duellist(side: Side) -> Duellist:
        shown = Duellist(names[side.player], None, None, None, None, side.is_dealt)
        if is_decided or side is own:
            shown.room = side.room
        # A player who has their cards races the rival's ghost, and so knows how that game went.
        if side.tally and (is_decided or is_dealt_in):
            shown.tally, shown.time = side.tally, side.time / 1000
        if is_decided:
            shown.place = duel.place_of(side)
        if side.rating and not shown.player.deleted:
            shown.rating = RatingChange(side.player, duel.race, duel.ended_at or 0, *side.rating)
        return shown

    is_timed = duel.outcome == "expired" or not (duel.outcome or duel.are_both_dealt)
    is_holder = viewer is not None and duel.is_held_by(viewer)
    return Duel(
        duel=duel.id,
        state=duel.outcome or ("your_turn" if duel.is_turn_of(viewer) else "waiting"),
        rated=duel.is_rated,
        expires_at=(duel.held_until if is_holder else duel.expires_at) if is_timed else None,
        players=list(map(duellist, duel.sides)),
        named=duel.is_named,
        you=duel.sides.index(own) if own else None,
        deal=duel.deal if is_decided or is_dealt_in else None,
        ended_at=duel.ended_at,
        can_decline=own is not None and duel.decline_refusal(own.player) is None,
    )
