from tests.club import labels_of, of_type

TABLE = """
    /combat start deadline:1h
    /npc add name:Orc stats:Dice 4, EN 10, Armor 50; Club +0
    as Ana
    /combat join stats:Dice 4, EN 10, Armor 50; Sword +0
    as Bo
    /combat join stats:Dice 4, EN 10, Armor 50; Sword +0
    dice 4 ...
"""
GURPS = """
    /combat start rules:gurps deadline:1h
    /npc add name:Orc stats:DX 14, HT 14, Extra Attack 2; Axe 14 (1d-5 cr)
    as Ana
    /combat join
    dice 4 ...
"""


def last_pinged(club):
    sent = [
        r.json for r in club.table.env.http_requests if r.method == "POST" and r.path.endswith("/messages")
    ]
    ids = next(users for body in reversed(sent) if (users := body["allowed_mentions"].get("users")))
    return {user.name for user in club.table.users.values() if user.id in map(int, ids)}


async def test_no_deadline_runs_while_people_gather(club):
    assert not of_type("deadline", await club.play("/combat start deadline:90s\nas Ana\nclick Join\nwait 1h"))


async def test_the_late_are_pinged_at_three_quarters_and_then_play_goes_ahead(club):
    await club.play(TABLE + "/dodge done:True\nas Ana\n/attack target:Orc")
    assert "Play goes on <t:" in club.board
    posts = len(club.posts)
    await club.play("wait 44m")
    assert len(club.posts) == posts
    await club.play("wait 2m")
    assert "Still waiting" in club.posts[-1]
    assert last_pinged(club) == {"Ana", "GM"}
    [attack] = of_type("attack", await club.play("wait 15m"))
    assert (attack["fighter"], attack["against"]) == ("Ana", 20)  # a full defence is five dice
    assert last_pinged(club) == {"Ana", "Bo", "GM"}


async def test_a_deadline_survives_a_restart(club):
    assert not of_type("round", await club.play(TABLE + "wait 50m\nrestart\nwait 9m"))
    assert len(of_type("round", await club.play("wait 2m"))) == 1


async def test_two_missed_rounds_make_a_fighter_count_as_done_until_its_owner_acts(club):
    others = "as GM\n/done\nas Ana\n/done\n"
    await club.play(TABLE + (others + "wait 61m\n") * 2)
    assert of_type("away", club.events)[0]["names"] == ["Bo"]
    assert of_type("round", await club.play(others))
    assert not of_type("round", await club.play("as Bo\n/dodge\n" + others))


async def test_away_counts_as_done(club):
    assert of_type("round", await club.play(TABLE + "/combat away\nas GM\n/done\nas Ana\n/done"))
    assert "💤 **Bo**" in club.board


async def test_three_silent_deadlines_pause_the_fight(club):
    events = await club.play(TABLE + "wait 1 day")
    assert len(of_type("round", events)) == 3
    assert "Paused" in club.board
    await club.play("as GM\n/combat resume\nwait 61m")
    assert (await club.fight()).round == 5


async def test_a_paused_fight_takes_orders_but_does_not_play(club):
    events = await club.play(TABLE + "as GM\n/combat pause\n/done\nas Ana\n/done\nas Bo\n/done\nwait 5h")
    assert not of_type("round", events)
    assert "paused" in await club.refusal("as GM\n/combat resolve")
    assert of_type("round", await club.play("/combat resume"))


async def test_a_long_deadline_asks_for_a_standing_defence_on_joining(club):
    await club.play(GURPS)
    assert "Always dodge" in labels_of(club.table.last.response)
    events = await club.play("click Always dodge\nas GM\n/attack target:Ana times:3")
    assert len(of_type("defense", events)) == 3


async def test_the_prompts_of_one_turn_share_one_deadline(club):
    await club.play(GURPS + "as GM\n/attack target:Ana times:3")
    assert last_pinged(club) == {"Ana"}
    due = (await club.record()).due_at
    await club.play("wait 50m\nas Ana\n/dodge")
    assert (await club.record()).due_at == due
    assert len(of_type("defense", await club.play("wait 11m"))) == 2
    assert "Waiting for **Ana**." in club.board


async def test_a_deadline_must_make_sense(club):
    assert "not a length of time" in await club.refusal("/combat start deadline:soon")
    assert "from 10 seconds" in await club.refusal("/combat start deadline:1s")
