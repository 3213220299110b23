"""Gives a player who asks for a duel one: a named duel, the open duel that fits best, or a new one.

Each try reads the player's undecided duels, and writes only if they are unchanged. So the limits
hold however many requests come at once.
"""

from cellrace_protocol.errors import RequestError
from cellrace_protocol.ids import may_meet
from cellrace_protocol.limits import NAMED_DUELS, OPEN_DUELS, UNDECIDED_DUELS
from cellrace_store import keys
from cellrace_store.clock import DAY
from cellrace_store.data.duels import TRIES, Holdings, Offer
from cellrace_store.errors import StoreUnavailable
from cellrace_store.schema.commands import Person
from cellrace_store.schema.duels import NAMED_MS, OPEN_MS, DuelRecord, Side
from cellrace_store.store import Store

# A day of waiting makes an open duel as good a fit as being this much nearer in rating.
POINTS_A_DAY = 100
# How many offers are looked at on each side. The next count is tried if none of them will do.
LOOKS = (8, 64, 512)


async def duel_for(
    store: Store, person: Person, rival: str | None = None, key: str | None = None
) -> tuple[DuelRecord, bool]:
    """Return the duel, and whether this request is the one that gave it to the player."""
    if rival is not None:
        await _check_rival(store, person, rival)
    rating = (await store.ratings.skill(person.id)).rating
    for _ in range(TRIES):
        own = await store.duels.holdings(person.id)
        known = None if key is None else await store.duels.of_key(person.id, key)
        if known := known or _already_held(own, rival):
            return known, False
        if rival is not None:
            await _check_named(store, own, rival)
        elif offers := await _best_offers(store, person, own, rating):
            for offer in offers:
                if taken := await store.duels.take(offer.duel, own, key):
                    return taken, True
            continue
        else:
            _check_open(own)
        duel = await _new_duel(store, person, rival, rating)
        if await store.duels.add(duel, own, key):
            return duel, True
    raise StoreUnavailable("the duels kept changing")


def _already_held(own: Holdings, rival: str | None) -> DuelRecord | None:
    """A taken duel is given again until it is played, so that asking again picks no other."""
    for duel in own.duels:
        if (duel.is_named and duel.side_of(rival)) if rival else duel.is_held_by(own.player):
            return duel
    return None


async def _best_offers(store: Store, person: Person, own: Holdings, rating: int) -> list[Offer]:
    """Some open duels that the player may take, the best fit first."""
    now, best = store.clock.now(), []

    def misfit(offer: Offer) -> float:
        return abs(offer.rating - rating) - POINTS_A_DAY * (now - offer.created_at) / DAY

    is_allowed: dict[str, bool] = {person.id: False}
    for count in LOOKS:
        offers = await store.duels.offers(person, rating, count)
        for offer in sorted(offers, key=misfit):
            maker = offer.maker
            if maker not in is_allowed:
                under_way = sum(not d.is_named and maker in d.players for d in own.duels)
                is_allowed[maker] = await store.pairs.may_be_rated((person.id, maker), under_way)
            if is_allowed[maker] and offer.created_at + OPEN_MS > now:
                best.append(offer)
                if len(best) == LOOKS[0]:
                    break
        if best or len(offers) < count:
            break
    return best


async def _check_rival(store: Store, person: Person, rival: str) -> None:
    if rival == person.id:
        raise RequestError("bad_message", "a player cannot be their own rival", "self")
    account = await store.players.account(rival)
    if account is None or account.banned or not may_meet(person.id, rival):
        raise RequestError("not_found", "there is no such player")
    if account.person.bot != person.bot:
        raise RequestError("forbidden", "bots play no duels with people", "bot")


async def _check_named(store: Store, own: Holdings, rival: str) -> None:
    await store.pairs.check_not_blocked(own.player, rival)
    if sum(duel.is_named and duel.players[0] == own.player for duel in own.duels) >= NAMED_DUELS:
        message = f"a player has at most {NAMED_DUELS} challenges that are not decided"
        raise RequestError("too_many_duels", message, "named", {"limit": NAMED_DUELS})
    if await store.duels.count_undecided(rival) >= UNDECIDED_DUELS:
        message = f"that player has {UNDECIDED_DUELS} duels that are not decided"
        raise RequestError("too_many_duels", message, "rival", {"limit": UNDECIDED_DUELS})


def _check_open(own: Holdings) -> None:
    """A duel that is taken still waits until its cards are dealt, since it may go back."""
    made = [duel for duel in own.duels if not duel.is_named and duel.players[0] == own.player]
    if sum(not duel.are_both_dealt for duel in made) >= OPEN_DUELS:
        message = f"you have {OPEN_DUELS} open duels that wait for a rival"
        raise RequestError("too_many_duels", message, "open", {"limit": OPEN_DUELS})


async def _new_duel(store: Store, person: Person, rival: str | None, rating: int) -> DuelRecord:
    players = [person.id, rival] if rival else [person.id]
    deal = await store.deals.draw("freecell", players)
    if deal is None:
        raise RequestError("unavailable", "the deals are still being proved: try again in a moment")
    now = store.clock.now()
    return DuelRecord(
        id=keys.random_id(),
        deal=deal,
        is_named=rival is not None,
        is_for_bots=person.bot,
        rating=rating,
        created_at=now,
        expires_at=now + (NAMED_MS if rival else OPEN_MS),
        sides=list(map(Side, players)),
        is_rated=not person.bot,
    )
