"""A campaign from the release goes on, on either database, with the cards that it had posted."""

import json
import signal

import pytest

from bot.store.schema import MIGRATIONS
from tests.bot.store.support import column, contents, opened
from tests.wire.game import SCORES
from tests.wire.payloads import User, text_of
from tests.wire.process import edited_source
from tests.wire.released.loading import HERE, RELEASED_TABLES, load_campaign
from tests.wire.waiting import until


class Campaign:
    def __init__(self, discord):
        kept, server = json.loads((HERE / "campaign.json").read_text("utf-8")), discord.servers[0]
        self.discord, self.cards = discord, kept["cards"]
        self.referee = User("referee", server, manager=True, id=kept["referee"])
        self.players = {
            name: User("player", server, id=identity) for name, identity in kept["players"].items()
        }

    async def __call__(self, command, /, by=None, **options):
        return (await self.discord.slash(self.players.get(by, self.referee), command, **options)).text

    async def press(self, card, label, by=None):
        reply = await (await self.discord.press(self.players.get(by, self.referee), self.cards[card], label))
        await until(lambda: "Undone." not in text_of(reply.messages[-1]))
        return text_of(reply.messages[-1])


@pytest.fixture
async def campaign(database_url, discord, unstarted):
    """The database comes first, so that it outlasts the bot."""
    await load_campaign(database_url)
    unstarted.settings["DATABASE_URL"] = database_url
    await unstarted.start()
    return Campaign(discord)


async def test_what_was_stored_is_whole_and_what_was_hidden_stays_so(campaign):
    assert "9/16" in await campaign("sheet", by="Vlobb") and "9/12" in await campaign("sheet", by="Wren")
    assert "= 14" in await campaign("r", by="Vlobb", expression="pistol")
    log = await campaign("log", by="Ash", character="Vlobb")
    assert "Vlobb · Life points 16/16 → 6/16 · now Injured\n-# Damaged by" in log and "a stray bullet" in log
    public, whole = await campaign("log", by="Ash"), await campaign("log")
    assert "Raider 1 · now Dead" in public and "-14/16" not in public and "Raider 2" not in public
    assert "-14/16" in whole and "Strength 8 → 19" in whole
    assert "Which do you mean by “Dragon”" in await campaign("kill", target="Dragon")
    assert "Killed Dragon" in await campaign("kill", target="Dragon (NPC)")
    assert "Healthy" in await campaign("sheet", by="Dragon")
    assert "Success" in await campaign.press("call", "Roll", by="Vlobb")
    assert "Raider 1 · deleted" in await campaign.press("the end of a fight", "Clear 1 fallen NPC")


async def test_old_cards_undo_exactly_or_refuse(campaign):
    await campaign("damage", target="Vlobb", amount=1)
    assert "Undid the damage to Vlobb" in await campaign.press("Vlobb's hit", "Undo")
    assert "8/16" in await campaign("sheet", by="Vlobb")
    assert "6/16 → 16/16" in await campaign.press("Ash's hit", "Undo")
    assert "already been undone" in await campaign.press("Ash's healing", "Undo")
    assert "no longer add up" in await campaign.press("Birch's first hit", "Undo")
    await campaign("heal", target="Birch", amount=2)
    assert "8/16 → 6/16" in await campaign("undo")
    assert "0/5 → 5/5 · Strength 9/12 → 12/12" in await campaign.press("Wren's hit", "Undo")
    assert "Armour 1 → 0" in await campaign.press("Wren's edit", "Undo")
    assert "Undid the import of Ann" in await campaign.press("import", "Undo")


@pytest.mark.parametrize("how", ["Back", "/undo"])
async def test_the_open_fight_goes_back_a_round_and_on_again(campaign, how):
    back = await (campaign.press("turn", "Back") if how == "Back" else campaign("undo"))
    assert "Cedar · Life points 13/16 → 16/16" in back
    shown = await campaign("initiative show")
    assert "Round 1" in shown and "Cedar · 16/16 · Healthy · Bleeding for 2 rounds" in shown
    assert "16/16 → 13/16" in await campaign("initiative next", by="Cedar")


async def test_a_kill_during_the_migration_leaves_the_release_whole(database_url, discord, unstarted):
    await load_campaign(database_url, more_hits=45_000)
    async with opened(database_url, migrations=MIGRATIONS[:1]) as database:
        before = await contents(database, RELEASED_TABLES)
    unstarted.settings["DATABASE_URL"] = database_url
    await unstarted.spawn()
    await unstarted.says(f"Converted 20,000 of {len(before['events']):,} events")
    await unstarted.stop(signal.SIGKILL)
    async with opened(database_url, migrations=MIGRATIONS[:1]) as database:
        assert await contents(database, RELEASED_TABLES) == before
    await unstarted.start()
    assert "9/16" in await Campaign(discord)("sheet", by="Vlobb")
    async with opened(database_url) as database:
        assert await column(database.reader, "SELECT COUNT(subject) FROM events") == [len(before["events"])]


async def test_characters_of_a_built_in_game_are_upgraded_when_it_gains_an_ability(discord, bot, tmp_path):
    player, referee = discord.player(), discord.referee()
    await discord.slash(player, "character create", name="Vlobb", scores=SCORES)
    await discord.slash(referee, "damage", target="Vlobb", amount=3)
    await bot.stop()
    luck = "rules/systems/rogue-planet.toml", "[abilities]", '[abilities]\nluck = { roll = "1d1 + 6" }'
    bot.source = edited_source(tmp_path / "next", [luck])
    await bot.start()
    assert "+ 7 =" in (await discord.slash(player, "check", ability="luck 10")).text
    assert (await discord.slash(player, "log")).text.count("Vlobb · Luck 7\n-# Game updated") == 1
    assert "13/16 → 16/16" in (await discord.slash(referee, "undo")).text
    assert "Luck 7" in (await discord.slash(player, "sheet")).text
