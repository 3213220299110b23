"""Reports, what moderators see and do, and the site's own words."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from cellrace_protocol.shapes import Player

Id = Annotated[str, Meta(max_length=64)]
Suspicion = Literal["pace", "near_par", "no_par"]
ActionName = Literal[
    "rename", "unlock", "ban", "unban", "strike", "unstrike", "dismiss", "grant", "revoke"
]


class NewReport(Struct):
    """A player's name or, with a `room`, their result in it."""

    player: Id
    room: Id | None = None


class Subject(Struct):
    """A player as moderators see them: a banned one keeps their name here.

    `played` is null while history cannot be read.
    """

    id: str
    name: str
    bot: bool
    banned: bool
    locked: bool
    moderator: bool
    played: int | None
    seen_at: int


class Subjects(Struct):
    """A search is not `complete` where it stopped at its most players, or ran out of time."""

    players: list[Subject]
    complete: bool = True


class QuestionedGame(Struct):
    """`day` is set for a ranked attempt. `seconds` run from the first command to the last."""

    room: str
    seat: int
    day: str | None
    commands: int
    seconds: float


class Case(Struct):
    """A name, or with a `game` a result, that waits for a moderator.

    `name` is the player's name when it was last reported, and `reasons` are the server's own.
    """

    case: str
    at: int
    player: Subject
    name: str
    game: QuestionedGame | None
    reports: int
    reasons: list[Suspicion]


class Cases(Struct):
    total: int
    cases: list[Case]


class NewAction(Struct):
    """`rename` needs a `name`, and `strike` and `unstrike` a `day`.

    `dismiss` closes the case of the player's name or, with a `room`, of their result in it.
    """

    action: Literal["rename", "unlock", "ban", "unban", "strike", "unstrike", "dismiss"]
    player: Id
    name: str | None = None
    day: Id | None = None
    room: Id | None = None


class Action(Struct):
    """`by` is null for the host's command, and `player` once that player is gone.

    `was` is the name that a rename replaced.
    """

    at: int
    by: Player | None
    action: ActionName
    player: Subject | None
    day: str | None
    name: str | None
    was: str | None
    undoable: bool


class Actions(Struct):
    total: int
    actions: list[Action]


class DayActivity(Struct):
    """`active` players are the `new` and the `returning` ones. Bots are not counted."""

    day: str
    active: int
    new: int
    returning: int
    games: int


class Stats(Struct):
    days: list[DayActivity]


class SiteInfo(Struct):
    """`about` and `privacy` are the host's own texts as HTML, or null where there are none.

    `machine_url` is where others reach the server. It is told only to a caller on its own machine.
    """

    name: str
    contact: str | None
    about: str | None
    privacy: str | None
    version: str
    machine_url: str | None
