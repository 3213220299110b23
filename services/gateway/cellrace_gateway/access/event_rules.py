"""What a viewer may see of an event's deals and games. These are pure functions."""

from cellrace_store.schema.event_state import EventState


def sees_boards(state: EventState, player: str | None, round_: int) -> bool:
    """Whether this viewer may see others' games of a round."""
    if state.is_past(round_):
        return True
    if player in state.entrants and not has_peeked(state, player, round_):
        game = state.game(player, round_)
        return game is not None and game.is_finished
    return state.running_round == round_ and state.terms.spectators == "boards"


def has_a_part(state: EventState, player: str | None) -> bool:
    """Whether this viewer's `event` message can differ from that of a viewer with no player."""
    return player is not None and (
        player == state.host
        or player in state.entrants
        or player in state.removed
        or player in state.peeked
    )


def has_peeked(state: EventState, player: str | None, round_: int) -> bool:
    return state.peeked.get(player or "") == round_


def is_peeking(state: EventState, player: str | None, round_: int) -> bool:
    """Whether seeing this round's boards is what would keep the player from playing it."""
    could_enter = (
        player is not None and player not in state.entrants and player not in state.removed
    )
    return could_enter and state.running_round == round_ and not has_peeked(state, player, round_)


def deals_seen(state: EventState, player: str | None) -> list[int | None]:
    """Each round's number, or None. Today's deal is told only by the rooms that play it."""
    terms = state.terms
    if terms.source == "daily":
        return [None]
    if terms.source == "chosen" and player == state.host:
        return [*terms.deals]
    has_begun = state.began_at is not None
    return [
        deal
        if has_begun and state.has_started(n) and (state.is_past(n) or state.game(player, n))
        else None
        for n, deal in enumerate(terms.deals, 1)
    ]
