"""The referee's own characters."""

from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.cards.card import Card, in_place
from bot.cards.characters import new_npcs, npc_list
from bot.cards.stat_line import understood
from bot.interactions.options import STAT_LINE, SYSTEM, LongText, Text, options
from bot.interactions.runner import handles
from bot.play import arrivals, finding, naming
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import listing
from rules.files.stat_line import read_stat_line
from rules.sheets import creation

Count = app_commands.Range[int, 1, 50]


class Npcs(commands.Cog):
    npc = app_commands.Group(name="npc", description="Referee: characters with hidden numbers")

    @npc.command()
    @options(
        name="Such as Raider",
        scores=STAT_LINE,
        system=SYSTEM,
        count="How many: 3 makes Raider 1 to 3",
    )
    @handles(Right.REFEREE, writes=True, private=True)
    async def create(
        self,
        scene: Scene,
        name: Text,
        scores: LongText | None = None,
        system: Text | None = None,
        count: Count | None = None,
    ) -> Card:
        """Referee: make NPCs"""
        game, method = await finding.system(scene, system), scene.store.settings.method
        names = await naming.for_batch(scene, name, count)
        if scores is None:
            creation.require_dice_for(game, [{}] * len(names))
            made, notes = [creation.rolled(each, game, method, scene.dice) for each in names], []
        else:
            line = read_stat_line(scores, game)
            made, notes = [replace(line.npc, name=each) for each in names], understood(line)
        return new_npcs(await arrivals.admit_npcs(scene, made), scene.asker, scene.id, notes)

    @npc.command(name="list")
    @handles(Right.REFEREE, private=True)
    async def show(self, scene: Scene) -> Card:
        """Referee: list the NPCs, with their points"""
        return npc_list(await listing.npcs(scene.store, scene.asker.name_groups, 0), scene.asker)

    @handles(Right.REFEREE, button="npcs")
    async def turn_page(self, scene: Scene, page: str) -> Card:
        return in_place(
            npc_list(await listing.npcs(scene.store, scene.asker.name_groups, int(page)), scene.asker)
        )


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Npcs())
