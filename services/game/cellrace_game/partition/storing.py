"""Turns what is new in a room or an event into writes of its log, with that log's lifetime."""

from cellrace_game.event.state import Event
from cellrace_game.partition.cache import Cached
from cellrace_game.room.state import Room
from cellrace_store.lifetimes import FOREVER, Lifetimes
from cellrace_store.partition.commit import Commit
from cellrace_store.schema.event_log import encode_entries
from cellrace_store.schema.room_log import encode_move, encode_record, is_kept

# Appended moves are slower to read than a record, so a long run of them is folded in.
APPENDED_MOVES = 500


def store_room(commit: Commit, room: Room, cached: Cached, now: int, lifetimes: Lifetimes) -> None:
    moves, record = room.new_moves, room.record
    # Appending leaves the key's expiry alone, so a log gets some slack, and is written anew when
    # that is used up.
    slack = lifetimes.game // 100
    is_due = now - cached.written_at > slack or cached.appended >= APPENDED_MOVES
    if room.is_changed or is_due:
        lifetime = lifetimes.idle if record.phase == "lobby" else lifetimes.game + slack
        if record.phase == "ended":
            lifetime = FOREVER  # It gets a lifetime once it is archived.
        if record.phase == "ended" or any(seat.final or seat.place for seat in record.seats):
            commit.mark_unarchived(room.id, record.v, now)
        commit.write_log(room.id, encode_record(record), FOREVER if is_kept(record) else lifetime)
        room.is_changed, cached.written_at, cached.appended = False, now, 0
    else:
        commit.append_log(room.id, b"".join(map(encode_move, moves)))
        cached.appended += len(moves)
    moves.clear()


def store_event(commit: Commit, event: Event, now: int) -> None:
    state, entries = event.state, event.new_entries
    if not entries:
        return
    if state.has_ended and state.host is None and not state.entrants:
        # A heat that nobody entered leaves no trace.
        commit.delete_log(event.id)
    else:
        commit.append_log(event.id, encode_entries(entries))
        if state.has_ended:
            commit.mark_unarchived(event.id, state.v, now)
    entries.clear()
