"""All that people do on the site. A story yields after each step, and the test mixes the stories.

To cover a new feature, add a story to `STORIES`, and give `site.watch` the ids in its routes.
"""

from cellrace_store.clock import day_close, day_end
from tests.support.lines import winning_line


async def ask(socket, t, **fields):
    answer = await socket.ask(t, **fields)
    assert answer["t"] != "error", answer
    return answer


async def give_up(socket, room):
    await socket.play(room["room"], [*winning_line(room["deal"])[:2], "resign"])


async def account(site):
    ann, bob = site.ann, site.bob
    await site.do("rename_me", site.cy, {"name": "Ada"})
    yield "Cy takes a name"
    await site.do("rename_me", bob, {"name": "Ada"})
    yield "Bob becomes Cy's namesake"
    await site.do("take_transfer", None, await site.do("offer_transfer", bob))
    yield "Bob adds a device"
    code = await site.do("offer_recovery", bob)
    yield "Bob makes a recovery code"
    await site.do("recover", None, code)
    devices = (await site.do("list_devices", bob))["devices"]
    await site.do("sign_out", bob, device=devices[-1]["id"])
    yield "Bob recovers, and signs a device out"
    await site.do("report", ann, {"player": site.cy.id})
    await site.do("set_cookie", ann)
    yield "Ann reports a name"


async def daily(site):
    for player in site.bob, site.cy:
        socket = await site.connect(token=player.token)
        room = await ask(socket, "create", mode="solo", deal="daily")
        if player is site.cy:
            await site.watch(room=room["room"])
        yield "a daily attempt begins"
        await give_up(socket, room)
        yield "a daily attempt ends"


async def solo(site):
    await site.watch(deal=617)
    room = await ask(site.cy, "create", mode="solo", deal=617)
    await site.cy.play(room["room"], winning_line(617))
    yield "Cy sets a deal's record"


async def listed_race(site):
    host, rival = [await site.connect(token=each.token) for each in (site.ann, site.cy)]
    room = (await ask(host, "create", mode="race", deal=1, listed=True))["room"]
    await site.watch(room=room)
    yield "a lobby is listed"
    await ask(rival, "join", room=room)
    yield "Cy joins the lobby"
    for socket in host, rival:
        await ask(socket, "ready", room=room)
    dealt = await host.next("room", phase="playing")
    yield "its race begins"
    for socket in host, rival:
        await give_up(socket, dealt)
    yield "its race ends"


async def quick_match(site):
    sockets = [await site.connect(token=each.token) for each in (site.bob, site.cy)]
    for fields in {}, {"rival": site.bob.id}:
        await ask(sockets[1], "match", **fields)
        yield "Cy seeks a rival, or challenges Bob"
        await ask(sockets[1], "unmatch")
        yield "Cy stops waiting"
    for socket in sockets:
        await socket.send("match")
    for socket in sockets:
        await ask(socket, "ready", room=(await socket.next("room"))["room"])
    room = await sockets[0].next("room", phase="playing")
    await site.watch(room=room["room"])
    yield "a quick match begins"
    await sockets[0].play(room["room"], ["resign"])
    await sockets[1].play(room["room"], [winning_line(room["deal"])[0], "resign"])
    yield "a quick match is rated"


async def duel(site):
    bob, cy = site.bob, site.cy
    duel = (await site.do("create_duel", cy, {"rival": bob.id}))["duel"]
    await site.watch(duel=duel)
    yield "Cy challenges Bob"
    for player in cy, bob:
        socket = await site.connect(token=player.token)
        await ask(socket, "duel", duel=duel)
        room = await socket.next("room", phase="playing")
        yield "a duel's game begins"
        await give_up(socket, room)
        yield "a duel's game ends"
    await site.do("mark_duel_read", bob, duel=duel)
    yield "Bob reads the duel's result"
    opened = (await site.do("create_duel", bob, {}))["duel"]
    yield "Bob makes an open duel"
    await site.do("decline_duel", bob, duel=opened)
    yield "Bob withdraws it"
    await site.do("create_duel", site.ann, {"rival": bob.id})
    await site.do("block_player", bob, player=site.ann.id)
    yield "Bob blocks Ann, who has challenged him"
    await site.do("unblock_player", bob, player=site.ann.id)
    await site.do("create_duel", cy, {"rival": bob.id})
    yield "Bob unblocks Ann, and Cy challenges him again"


async def club(site):
    ann, bob = site.ann, site.bob
    made = await site.do("create_club", ann, {"name": "Office"})
    club = made["club"]
    await site.watch(club=club, invite=made["invite"])
    yield "a club is founded"
    for player in bob, site.cy:
        await site.do("join_club", player, {"invite": made["invite"]})
    yield "two join the club"
    await site.do("rename_club", ann, {"name": "Floor"}, club=club)
    yield "the club is renamed"
    await site.do("name_admin", ann, club=club, player=bob.id)
    yield "Bob becomes an admin"
    await site.do("dismiss_admin", ann, club=club, player=bob.id)
    weekly = {"title": "Weekly", "weekday": 5, "time": "18:00", "zone": "UTC"}
    await site.do("set_weekly", ann, weekly, club=club)
    yield "a weekly event is set"
    await site.do("stop_weekly", ann, club=club)
    yield "the weekly event is stopped"
    terms = {"title": "Ours", "pace": "live", "deals": [3], "club": club}
    event = (await site.do("create_event", ann, terms))["event"]
    await site.do("enter_event", bob, event=event)
    await site.watch(event=event)
    yield "Bob enters the club's event"
    await site.do("remove_member", ann, club=club, player=bob.id)
    yield "Bob is removed from the club"
    await site.do("renew_invite", ann, club=club)
    await site.do("cancel_event", ann, event=event)
    yield "the link is renewed, and the club's event is cancelled"


async def live_event(site):
    ann, bob, cy = site.ann, site.bob, site.cy
    terms = {"title": "Cup", "pace": "live", "deals": [1, 2], "pause": 3, "listed": True}
    event = (await site.do("create_event", ann, terms))["event"]
    await site.watch(event=event)
    yield "an event is listed"
    await site.do("edit_event", ann, {"title": "Big cup"}, event=event)
    for player in ann, bob, cy:
        await site.do("enter_event", player, event=event)
    yield "it is renamed, and three enter"
    await site.do("withdraw_from_event", ann, event=event)
    yield "Ann withdraws"
    await site.do("start_event", ann, event=event)
    sockets = [await site.connect(token=each.token) for each in (bob, cy)]
    for socket in sockets:
        await ask(socket, "next", event=event)
    rooms = [await socket.next("room", phase="playing") for socket in sockets]
    yield "its first round begins"
    await give_up(sockets[1], rooms[1])
    yield "a game ends in it"
    await site.do("end_round", ann, event=event, round=1)
    await site.do("remove_entrant", ann, event=event, player=bob.id)
    await site.do("end_event", ann, event=event)
    yield "the host ends the round, removes Bob and ends the event"


async def ending(site):
    """It comes after the others, since it takes Cy out of all that they have left behind."""
    day, services = site.services.clock.today(), site.services
    for action in "strike", "unstrike", "rename", "ban", "unban":
        body = {"action": action, "player": site.cy.id, "day": day, "name": "Guest"}
        await site.do("take_action", site.ann, body)
        yield f"a moderator's {action}"
    heat = next(e for e in (await site.do("list_events", None))["events"] if e["host"] is None)
    services.set_time(heat["starts_at"] + 1000)
    yield "the time of a heat passes"
    services.set_time(day_end(day) + 1000)
    yield "midnight passes"
    services.set_time(day_close(day) + 1000)
    yield "the day closes, and with it the week"
    await site.do("delete_me", site.cy)
    yield "Cy is deleted"


STORIES = [account, daily, solo, listed_race, quick_match, duel, club, live_event]
# Routes other than GET that change nothing in the store.
HARMLESS = {"check_code", "read_cookie", "clear_cookie", "draw_qr_code", "import_solution"}
