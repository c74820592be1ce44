"""The worst that one server may do, command by command. Each case begins with an empty server."""

import asyncio
from dataclasses import replace
from functools import partial

from tests import greedy
from tests.bench.crowd import TABLE, fill
from tests.bot.test_any_game import largest
from tests.wire import bulk
from tests.wire.game import SCORES, STURDY
from tests.wire.payloads import snowflake

HEADER = "Name,Player,STR,COO,AGI,STA,PER,INT,WIL,CHA"
HEAVY_GAME = largest("", 196).encode()
WORDY = "1d20" + " plus 1 keep watch" * 10 + " advantagge" * 25


def roster(count, *, players=False, stem="Imp"):
    rows = (
        f"{stem} {n + 1},{f'<@{snowflake()}>' if players else ''},{SCORES.replace(' ', ',')}"
        for n in range(count)
    )
    return "\n".join([HEADER, *rows]).encode()


async def _cursed(ask, count, conditions, damage):
    await ask("roll character", name="Ash")
    await ask("roster import", file=roster(count))
    for first in range(1, count + 1, 80):
        for number in range(conditions):
            target = f"Imp {first}-{min(first + 79, count)}"
            await ask("condition add", target=target, name=f"Curse {number}", damage=damage, rounds=1000)
    return await ask("party")


async def round_past_the_dice_limit(ask):
    await ask.press(await _cursed(ask, 500, 10, "1000d2t3"), "Next round")


async def round_within_the_dice_limit(ask):
    await ask.press(await _cursed(ask, 500, 1, "59d2t3"), "Next round")
    await ask("undo")


async def round_of_many_conditions(ask):
    party = await _cursed(ask, 500, 10, "0")
    await ask.press(party, "Next round")
    await ask("roster export")


async def rosters_in_and_out(ask):
    await ask("roster import", file=roster(1000, players=True))
    await ask("roster export")
    await ask("party")
    await ask("undo")
    await ask("roster import", file=roster(1000, stem="x" * 900))


async def eighty_targets(ask):
    await ask("roster import", file=roster(80, players=True))
    await ask("damage", target="party", amount="+".join(["sta/99"] * 60) + "+900d2t3+1")
    await ask("heal", target="party", amount="+".join(["sta"] * 20) + "+900d2")
    await ask.press(await ask("call", ability="agility 15 adv"), "Roll the rest")
    for command, options in (
        ("kill", {"target": "party"}),
        ("revive", {"target": "party"}),
        ("initiative start", {}),
    ):
        await ask(command, **options)
    await ask("initiative end")
    for _ in range(4):
        await ask("undo")


async def twenty_large_games_and_a_restart(ask):
    for number in range(20):
        await ask(
            "system add",
            file=HEAVY_GAME.replace(b"x" * 32, b"g%d" % number).replace(
                b"@" * 32 + b'"', b'G%d"' % number, 1
            ),
        )
        await asyncio.sleep(0.55)  # Uploads are rationed.
    await ask.while_stopped()
    await ask("macro save", name="fall", expression="2d6")
    await ask("system list")
    await ask("system show", system="g0")


async def a_large_game_in_play(ask):
    await ask("system add", file=HEAVY_GAME)
    await ask("settings", system="x" * 32)
    await ask("roll character", name="Ash")
    for _ in range(4):
        await ask("npc create", name="Imp", scores=" ".join(["9"] * 26), count=20)
    await ask("npc create", name="Ogre", count=50)
    for command, options in (
        ("check", {"ability": "s0 1 adv"}),
        ("contest", {"ability": "a0", "opponent": "Imp 1"}),
        ("odds", {"expression": "a0 1"}),
        ("sheet", {}),
        ("npc list", {}),
        ("character edit", {"character": "Ash", "ability": "a0", "score": 9}),
        ("damage", {"target": "Imp 1-80", "amount": "v19"}),
        ("initiative start", {"target": "Imp 1-80"}),
        ("call", {"ability": "a0", "target": "Imp 1-80"}),
        ("roster export", {}),
        ("system add", {"file": HEAVY_GAME + b"\n"}),
    ):
        await ask(command, **options)


async def a_new_ability_for_everyone(ask):
    await ask("system add", file=STURDY)
    for part in range(3):
        rows = (f"P{part}x{n},<@{snowflake()}>,3" for n in range(500))
        await ask("roster import", system="sturdy", file="\n".join(["Name,Player,Grit", *rows]).encode())
    for dice in (b"1000d2t2", b"20d2t2"):
        await ask(
            "system add",
            file=STURDY.replace(b"grit = {}", b'grit = {}\nluck = { range = [0, 1000], roll = "%s" }' % dice),
        )


async def undo_from_far_back(ask):
    await ask("system add", file=STURDY)
    await ask("roll character", name="Golem", system="sturdy")
    hits = []
    for _ in range(14):
        ask.user = replace(ask.user, id=snowflake())  # Each user's commands are rationed.
        hits += [await ask("damage", target="Golem", amount=1) for _ in range(450)]
    for back in (6300, 5500, 4500, 3000):
        await ask.press(hits[-back], "Undo")
    await ask("log", character="Golem")


async def long_rolls_and_odds(ask):
    await ask("roll character", name="Ash")
    await ask(
        "macro save", name="wordy", expression=WORDY.replace(" keep watch", "").replace(" advantagge", "")
    )
    for expression in ("30#33d1000000k30", WORDY, "+".join(["wordy"] * 40), "1000d2!"):
        await ask("r", expression=expression)
    for expression in ("100d100", "1000d6k500", "50d20kh10>=150"):
        await ask("odds", expression=expression)


async def a_crowded_server(ask):
    await ask.while_stopped(partial(fill, 20_000))
    await ask("damage", target=",".join(f"{a}{b}" for a in "bdfghklmnrstvzwx" for b in "aeiou"), amount=1)
    await ask.press(await ask("party"), "Next round")
    for command in ("npc list", "roster export", "log", "initiative start", "roll character", "settings"):
        await ask(command)
    ask.user = replace(ask.user, channel=TABLE + 1)
    await ask("table close")


async def full_sheets_lists_and_attacks(ask):
    await ask("roster import", file=roster(80, players=True))
    for number in range(1, 81):
        for part in range(5):
            things = (f"relic{part}x{n} (9d1000k8, {'old ' * 20})" for n in range(20))
            await ask("item add", item=", ".join(things), character=f"Imp {number}")
    for number in range(30):
        entries = "; ".join(f"[l{number + 1}] [l{(number + n) % 30}] 9d6" for n in range(300))
        await ask("list save", name=f"l{number}", entries=entries)
        await asyncio.sleep(0.55)  # Saving is rationed.
    for command, options in (
        ("draw", {"list": "l0"}),
        ("track", {"name": "ammo", "change": "900d2", "target": "party"}),
        ("initiative start", {"order": "sides"}),
        ("attack", {"target": "Imp 2-41", "character": "Imp 1", "weapon": "700d2", "difficulty": "1"}),
        ("undo", {}),
        ("item give", {"item": "relic0x0", "to": "party", "character": "Imp 1"}),
        ("roster export", {}),
    ):
        await ask(command, **options)


def _chained_game():
    busy = [
        "let x = 20d6",
        "gain sore",
        "item 2d6 relic (d8, bulky)",
        "lose sore",
        "draw omens",
        "xp += x",
    ] * 6
    game = [
        STURDY.decode(),
        "[counters]\nxp = {}\n[conditions]\nsore = {}",
        '[lists.omens]\nentries = "9d6; 8d6"',
    ]
    game += [f"[actions.toil]\ndo = {busy}", f"[actions.slog]\ndo = {['do toil'] * 5}"]
    game += [f"[triggers.t{n}]\nwhen = 'hull_lost > 0'\ndo = ['do slog', 'hull -= 1']" for n in range(12)]
    return "\n".join(game).encode()


async def long_chains_of_steps(ask):
    await ask("system add", file=_chained_game())
    rows = (f"Imp {n + 1},<@{snowflake()}>,3" for n in range(80))
    await ask("roster import", system="sturdy", file="\n".join(["Name,Player,Grit", *rows]).encode())
    for target in ("Imp 1", "Imp 1-20", "party"):
        await ask("do", action="slog", target=target)
        await ask("damage", target=target, amount=1)
        await ask("log")
    await ask("undo")


async def _greedy_game(ask, game, count, lots=()):
    await ask("system add", file=game)
    await ask("npc create", name="Imp", system="sturdy", count=count)
    for number in range(1, count + 1):
        for lot in lots:
            await ask("item add", item=lot, character=f"Imp {number}")


async def steps_that_spend_a_missing_thing(ask):
    await _greedy_game(ask, greedy.SPENDS_WHAT_IS_MISSING, 6, greedy.RELICS)
    for target in ("Imp 1", "Imp 1-6"):
        await ask("damage", target=target, amount=1)


async def steps_that_draw_and_roll_nothing(ask):
    await _greedy_game(ask, greedy.DRAWS_WHAT_IS_NO_ROLL, 10)
    for target in ("Imp 1", "Imp 1-10"):
        await ask("damage", target=target, amount=1)


async def a_sheet_of_actions_that_spend(ask):
    await _greedy_game(ask, greedy.SPENDS_IN_EVERY_ACTION, 2, greedy.TRINKETS)
    assert "Hull" in (await ask("sheet", character="Imp 1")).text
    await ask("do", action="feast0", target="Imp 1-2")


async def _long_history(ask, events):
    await ask("system add", file=STURDY)
    await ask("roll character", name="Golem", system="sturdy")
    await ask("damage", target="Golem", amount=1)

    async def lengthen(discord, bot):
        bulk.lengthen_history(bot, ask.user.server, events)

    await ask.while_stopped(lengthen)


async def a_purge_of_a_million_events(ask):
    async def remove(discord, bot):
        bulk.make_due_for_purge(discord, bot, ask.user.server)

    await _long_history(ask, 1_000_000)
    await ask.while_stopped(remove)
    await bulk.purged(ask.rig.bot, ask.user.server)


async def erasing_a_hundred_thousand(ask):
    await _long_history(ask, 100_000)
    await ask.press(await ask("privacy"), "Download my data")
    await bulk.press_erase(ask.discord, ask.user)
    await bulk.erased(ask.rig.bot)


CASES = [
    round_past_the_dice_limit,
    round_within_the_dice_limit,
    round_of_many_conditions,
    rosters_in_and_out,
    eighty_targets,
    twenty_large_games_and_a_restart,
    a_large_game_in_play,
    a_new_ability_for_everyone,
    undo_from_far_back,
    long_rolls_and_odds,
    a_crowded_server,
    full_sheets_lists_and_attacks,
    long_chains_of_steps,
    steps_that_spend_a_missing_thing,
    steps_that_draw_and_roll_nothing,
    a_sheet_of_actions_that_spend,
    a_purge_of_a_million_events,
    erasing_a_hundred_thousand,
]
