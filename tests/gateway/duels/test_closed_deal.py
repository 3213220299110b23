"""While a duel's game runs, its deal is closed to all but a duellist who has finished."""

from tests.gateway.duels.conftest import in_one_loop
from tests.support.services import eventually

pytestmark = in_one_loop


async def test_a_running_duel_closes_its_deal_to_all_but_the_duellist_who_has_finished(duels):
    ann, ben, private = await duels.players(3)
    duel = await duels.ask(ann, ben)
    first, second = await duels.begin(ann, duel), await duels.begin(ben, duel)

    async def is_closed(who=None):
        answer = await duels.http(f"GET /api/deals/{first['deal']}/records", who)
        return answer.json().get("code") == "hints_off"

    await eventually(is_closed)
    await duels.end(ann, first)
    assert [await is_closed(who) for who in (ann, ben, private)] == [False, True, True]
    solo = await private.ask("create", mode="solo", deal=first["deal"])
    assert solo["hints_off"]
    assert (await private.ask("hint", room=solo["room"]))["code"] == "hints_off"

    await duels.end(ben, second)
    assert not await is_closed(private)
