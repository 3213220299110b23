"""The name of every key and channel. Keys that one script touches share a hash tag.

Pub/sub ignores the database's number, so on the wire a channel ends in `Connection.channel_suffix`.
"""

import hashlib
import re
import secrets
from collections.abc import Iterable
from typing import NamedTuple

from cellrace_protocol.ids import EventId, RoomId, is_load_test

PATTERN = "cr:*"
META = "cr:meta"
# These two share the slot of META, so that a cluster's other nodes are not needed to read them.
MARKS = "cr:{cr:meta}:marks"
SALT = "cr:{cr:meta}:salt"
LAST_BACKUP = "cr:backup:last"
RESTORE_LOCK = "cr:restore"
WORKERS = "cr:workers"
PROCESSES = "cr:processes"
NOTICES = "cr:notices"
# It exists while the last WebSocket that a browser tried was dropped by a proxy.
DROPPED_SOCKETS = "cr:dropped-sockets"
ACTIONS = "cr:actions"
NEWEST_NAMES = "cr:names"
CASES = "cr:{cases}:queue"
DAILY_DEALS = "cr:{deals}:days"
DAILY_NUMBERS = "cr:{deals}:numbers"
SKILLS = "cr:{ratings}:skills"
LADDER = "cr:{ratings}:ladder"
HIDDEN_RATINGS = "cr:{ratings}:hidden"
# For each rated race that the archive does not have yet, its rows.
UNARCHIVED_RATINGS = "cr:{ratings}:unarchived"
# Sorted sets of players, by when the next step of their deletion is due: in Redis, in the archive.
ERASURES = "cr:{history}:erasures"
ERASED = "cr:{history}:erased"
# Why the archiver last failed, while it does.
ARCHIVE_PROBLEM = "cr:{history}:problem"
# While older history is being converted, how many steps are `done` of what `total`.
CONVERSION = "cr:{history}:conversion"
# Duels, by when the daily service next has to look at each.
DUELS_DUE = "cr:{duels}:due"
LISTED_OPEN = "cr:{listed}:open"
WEEKLY_EVENTS = "cr:{clubs}:weekly"
LISTED_EVENTS = "cr:{listed}:events"
LISTED_SNAPSHOTS = "cr:{listed}:snapshots"
LISTED_PRESENT = "cr:{listed}:present"
LISTED_ENDED = "cr:{listed}:ended"

MAX_PARTITIONS = 1024
_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
_ROOM_ID = re.compile(r"(0|[1-9][0-9]{0,3})-[0-9a-z]{12}")
_EVENT_ID = re.compile(r"(0|[1-9][0-9]{0,3})-e-[0-9a-z]{12}")
_PLAYER_ID = re.compile(r"[0-9a-z]{12}")
# What only running processes need, and one-time codes. A backup leaves them out.
TRANSIENT = re.compile(
    rb"cr:(workers|processes|notices|dropped-sockets|restore|backup:.*|\{\d+\}:(holder|owner|lease)"
    rb"|\{history\}:problem|(allowance|announced|mark|transfer|\{cr:meta\}):.*)",
    re.DOTALL,
)


def random_id(length: int = 12) -> str:
    number = secrets.randbelow(len(_ALPHABET) ** length)
    letters = []
    for _ in range(length):
        number, index = divmod(number, len(_ALPHABET))
        letters.append(_ALPHABET[index])
    return "".join(letters)


def new_room_id(partition: int) -> RoomId:
    return RoomId(f"{partition}-{random_id()}")


def is_room_id(text: str) -> bool:
    return _ROOM_ID.fullmatch(text) is not None


def new_event_id(partition: int) -> EventId:
    return EventId(f"{partition}-e-{random_id()}")


def is_event_id(text: str) -> bool:
    return _EVENT_ID.fullmatch(text) is not None


def is_player_id(text: str) -> bool:
    return _PLAYER_ID.fullmatch(text) is not None


def is_club_id(text: str) -> bool:
    return is_player_id(text)


def is_duel_id(text: str) -> bool:
    return is_player_id(text)


def partition_of(room: str) -> int:
    return int(room[: room.index("-")])


def digest(text: str) -> str:
    """Stands for a secret, or for a user's text, in a key."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


QUESTIONS = ":questions"
# The channel that names the topics which have just changed.
CHANGES = "cr:{0}:changes"


class PartitionKeys:
    def __init__(self, partition: int) -> None:
        self._prefix = prefix = f"cr:{{{partition}}}:"
        # The stream, and also the channel on which its new entries are announced.
        self.commands = prefix + "commands"
        # Each format has its own, so that an upgrade can lock the older workers out.
        self.lease = prefix + "holder"
        self.state = prefix + "state"
        self.deadlines = prefix + "deadlines"
        self.effects = prefix + "effects"
        self.results = prefix + "results"
        self.unreadable = prefix + "unreadable"
        # For each log that has something new for the archive, when it changed and its `v`.
        self.unarchived = prefix + "unarchived"
        # The channel on which gateways ask for the analysis of positions.
        self.questions = prefix.removesuffix(":") + QUESTIONS
        self.never_set = prefix + "none"

    def log(self, subject: str) -> str:
        """The log of a room or an event, and also the channel of its updates."""
        return f"{self._prefix}{'event' if '-e-' in subject else 'room'}:{subject}"

    def gateway(self, gateway: str) -> str:
        """The channel of that gateway's answers."""
        return f"{self._prefix}gateway:{gateway}"

    def pairing(self, ticket: str) -> str:
        return f"{self._prefix}pair:{ticket}"


def log(subject: str) -> str:
    return PartitionKeys(partition_of(subject)).log(subject)


class PlayerKeys(NamedTuple):
    account: str
    running: str
    days: str
    events: str
    clubs: str


def player(player_id: str) -> PlayerKeys:
    account = f"cr:{{u:{player_id}}}"
    return PlayerKeys(
        account,
        f"{account}:running",
        f"{account}:days",
        f"{account}:events",
        f"{account}:clubs",
    )


class ClubKeys(NamedTuple):
    club: str
    members: str
    former: str
    barred: str
    events: str


def club(club_id: str) -> ClubKeys:
    own = f"cr:{{club:{club_id}}}"
    return ClubKeys(own, *(f"{own}:{part}" for part in ClubKeys._fields[1:]))


def duel(duel_id: str) -> str:
    return f"cr:{{duels}}:duel:{duel_id}"


class DuelLists(NamedTuple):
    """A player's sorted sets: three of duels, and one of the players whom they block."""

    undecided: str
    ended: str
    unread: str
    blocked: str


def duels_of(player_id: str) -> DuelLists:
    return DuelLists(*(f"cr:{{duels}}:{part}:{player_id}" for part in DuelLists._fields))


def duel_pool(player_id: str, is_bot: bool) -> tuple[str, str]:
    """The open duels that such a player can take, by their maker's rating and by their age."""
    pool = "cr:{duels}:open" + "-to-bots" * is_bot + "-in-load-tests" * is_load_test(player_id)
    return f"{pool}:by-rating", f"{pool}:by-age"


def duel_of_key(player_id: str, key: str) -> str:
    return f"cr:{{duels}}:key:{digest(player_id + key)}"


def rated_results(players: Iterable[str], day_name: str) -> str:
    """The rated races and duels of two players on one day."""
    return f"cr:{{duels}}:pair:{day_name}:{digest(' '.join(sorted(players)))}"


def created_room(player_id: str, key: str) -> str:
    return f"cr:{{u:{player_id}}}:created:{digest(key)}"


def colleague(digest_of_name: str) -> str:
    """The id of the player of somebody whom a private site's proxy signs in."""
    return f"cr:colleague:{digest_of_name}"


def announced(subject: str) -> str:
    return f"cr:announced:{subject}"


def transfer(code: str) -> str:
    return f"cr:transfer:{digest(code)}"


class DayKeys(NamedTuple):
    # A hash: the `stage` of the day's move to the archive.
    state: str
    # A sorted set of "PLAYER CAUSE". It stays in Redis when the day is archived.
    hidden: str
    attempts: str
    forfeits: str
    running: str
    board: str
    entries: str


def day(name: str) -> DayKeys:
    return DayKeys(*(f"cr:{{day:{name}}}:{part}" for part in DayKeys._fields))


def pool(variant: str) -> str:
    return f"cr:{{deals}}:pool:{variant}"


def recent_deals(player_id: str) -> str:
    return f"cr:{{deals}}:recent:{player_id}"


def guards(deal: int, player_id: str | None) -> str:
    """What may be keeping a deal's solutions from this player, or with None from everyone."""
    return f"cr:{{deal:{deal}}}:guards:{player_id or 'all'}"


def case(case_id: str) -> str:
    return f"cr:{{cases}}:case:{case_id}"


def activity(day_name: str) -> str:
    return f"cr:activity:{day_name}"


def rated_race(room: str) -> str:
    return f"cr:{{ratings}}:race:{room}"


def search_queue(kind: str) -> str:
    return f"cr:searches:{kind}"


def search_askers(kind: str) -> str:
    """With the queue's whole name as its hash tag, it shares the queue's slot."""
    return f"cr:{{{search_queue(kind)}}}:askers"


def search_result(kind: str, subject: str) -> str:
    return f"cr:search:{kind}:{subject}"


def new_backup_prefix() -> str:
    return f"cr:backup:{random_id()}:"


def new_mark() -> str:
    return f"cr:mark:{secrets.token_hex(4)}"


def allowance(kind: str, address: str, salt: str) -> str:
    return f"cr:allowance:{kind}:{digest(salt + address)}"
