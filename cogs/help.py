"""Help, and picking a new server's game from it."""

from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.cards.card import Answer, Card, in_place
from bot.cards.games import guide_card
from bot.cards.server import settings_card
from bot.cards.system_messages import note
from bot.interactions.options import anywhere
from bot.interactions.runner import handles
from bot.play import clocks, finding, history
from bot.play.history import Act
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import characters, systems
from rules.games.file import DEFAULT_SYSTEM
from rules.messages import language, language_for, languages, say
from rules.names import language_called

_PARTY_LOOKED_AT = 20


class Help(commands.Cog):
    @app_commands.command()
    @anywhere
    @handles(Right.ANYONE, private=True)
    async def help(self, scene: Scene) -> Card:
        """How to start playing"""
        return await _card(scene)

    @handles(Right.ANYONE, button="help")
    async def open_topic(self, scene: Scene, topic: str) -> Card:
        return in_place(await _card(scene, topic))

    @handles(Right.SERVER_REFEREE, writes=True, button="help-game")
    async def pick_game(self, scene: Scene, _menu: str, key: str) -> Answer:
        game = await finding.system(scene, key)
        await clocks.confirm_new_game(scene, game, None)
        await scene.store.change_settings(system=game.key)
        await history.note(scene, Act("/settings"))
        told = settings_card(
            scene.store.settings, game, await finding.system(scene), changed=True, new_game=True
        )
        return [in_place(await _card(scene, offering=False)), told, guide_card(game, private=False)]

    @handles(Right.REFEREE, writes=True, button="help-language")
    async def pick_language(self, scene: Scene, code: str) -> Answer:
        """For the table that is open here, or else for the server."""
        store, code = scene.store, language_called(code)
        if scene.table:
            scene.asker.require_keeping()
            table = replace(store.settings.tables[scene.table], language=code)
            await store.change_settings(tables=store.settings.tables | {scene.table: table})
        else:
            scene.asker.require(Right.SERVER_REFEREE)
            await store.change_settings(language=code)
        await history.note(scene, Act("/table open" if scene.table else "/settings"))
        scene.speak(store.settings)
        told = say("Cards and replies here are now in {language}.", language=languages()[code])
        return [in_place(await _card(scene)), note(told)]


async def _card(scene: Scene, topic: str | None = None, *, offering: bool = True) -> Card:
    """If it is `offering`, the first page has what a referee has yet to pick: a game, or their language."""
    # Imported late: it is large, and read between games.
    from bot.cards.help import START, Playing, help_card

    topic = topic or START
    offering = offering and topic == START
    asks = offering and scene.asker.may(Right.SERVER_REFEREE) and await _has_no_game(scene)
    games = await systems.listed(scene.store) if asks else ()
    spoken = language_for(scene.caller.locale)
    offers = offering and spoken != language() and scene.asker.member and scene.asker.may(Right.REFEREE)
    here, own = await finding.system(scene), await scene.own_character()
    playing = Playing(here, own.system if own else here, scene.asker.member)
    return help_card(playing, topic, games, spoken if offers else None)


async def _has_no_game(scene: Scene) -> bool:
    """The settings do not say whether the default game was chosen, so playing it counts as choosing it."""
    settings = scene.store.settings
    if settings.system != DEFAULT_SYSTEM or settings.tables:
        return False
    return all(one.fresh for one in await characters.party(scene.store, None, _PARTY_LOOKED_AT))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Help())
