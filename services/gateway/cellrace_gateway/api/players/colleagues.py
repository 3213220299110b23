"""How somebody whom a private site's proxy has signed in comes by a player."""

from contextlib import suppress

import regex

from cellrace_gateway.access import addresses
from cellrace_gateway.access.sign_in import Colleague, token_of
from cellrace_gateway.api.calls import Call
from cellrace_gateway.api.players.guest_names import made_up_name
from cellrace_gateway.api.players.user_agents import device_label
from cellrace_gateway.site import Site
from cellrace_protocol.bodies.players import Identity, NewPlayer
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import NAME_LENGTH

_NAME = regex.compile(rf"\X{{0,{NAME_LENGTH}}}")


async def player_for(call: Call, colleague: Colleague, wanted: NewPlayer) -> Identity:
    """A token of the colleague's own player, or of a new bot of theirs."""
    if call.request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        raise RequestError("forbidden", "another site's page may not sign you in")
    site, colleagues, label = call.gateway.site, call.store.colleagues, device_label(call)
    name = first_name(colleague, site) if wanted.name is None else site.checked_text(wanted.name)
    await call.spend(addresses.PLAYERS)
    if wanted.bot:
        identity = await colleagues.add_bot(colleague.digest, name, label)
    else:
        identity = await colleagues.sign_in(colleague.digest, name, label, token_of(call.request))
    if identity.name == name:
        await call.store.directory.note_name(identity.id)
    return identity


def first_name(colleague: Colleague, site: Site) -> str:
    """The name that they signed in with, cut to fit. An e-mail address loses its domain."""
    with suppress(RequestError):
        if start := _NAME.match(colleague.name.partition("@")[0]):
            return site.checked_text(start[0])
    return made_up_name()
