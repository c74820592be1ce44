"""Opening, sharing and closing a table, and forgetting a channel that is gone."""

from msgspec.structs import replace

from bot.play import approval, foes, history, rounds, upgrading
from bot.play.history import Act, Plan
from bot.play.scene import Caller, Scene, Services
from bot.rights import Right
from bot.store import characters, fights, systems, tables
from bot.store.servers import Store, TableSettings
from rules.doubts import ask
from rules.errors import Refusal
from rules.games.system import System
from rules.messages import say
from rules.names import listing
from rules.sheets.character import Character
from rules.sheets.effects import Amend
from rules.sheets.making import end_loan, leave_party, placing
from rules.unearned import unearned

MOST_TABLES = 100
MOST_SHARED = 3  # That one member who is no referee can have open.
_CLOSE = Act("close", incidental=True)


async def require_may_open(scene: Scene, *, shared: bool) -> None:
    """Anyone may open a shared table, but not over a referee's game or what is left of one."""
    asker, store, channel = scene.asker, scene.store, scene.channel
    opened = store.settings.tables
    if channel not in opened and len(opened) >= MOST_TABLES:
        raise Refusal(
            say("A server can have {most} tables. Use /table close at one first.", most=MOST_TABLES)
        )
    if asker.server_referee:
        return
    if not shared:
        raise asker.needs_referee(
            say("Only a referee of the whole server can name a table's referee. Ask one.")
        )
    if channel in opened and (asker.shared or asker.own_table):
        asker.require_keeping()
        return
    # One refusal for both, so that it tells nobody that something is hidden.
    if scene.table or await _is_taken(store, channel) or await _is_taken(store, scene.caller.parent_channel):
        raise Refusal(
            say("There is or was another game here. Ask its referee, or open your table in another channel.")
        )
    if sum(one.referee == scene.user and one.shared for one in opened.values()) >= MOST_SHARED:
        raise Refusal(
            say("You can have {most} shared tables. Use /table close at one first.", most=MOST_SHARED)
        )


async def _is_taken(store: Store, channel: int | None) -> bool:
    if channel in store.settings.refereed:
        return True
    if closed := store.settings.closed.get(channel or 0):
        return not closed.shared
    return bool(channel and await tables.hidden_things(store, channel))


async def last_game(scene: Scene) -> System | None:
    """That of the table which closed in this channel, if the server still has it."""
    closed = scene.store.settings.closed.get(scene.channel)
    return await systems.unless_removed(scene.store, closed.system) if closed else None


async def open_here(scene: Scene, wanted: TableSettings) -> list[Character]:
    """Gives those who now wait for its referee: the NPCs who followed, and any with gains from sharing it."""
    store, channel, settings = scene.store, scene.channel, scene.store.settings
    if channel not in settings.tables and await fights.get(store, channel):
        raise Refusal(say("A fight is on in this channel. Use /initiative end first."))
    was_shared = settings.is_shared(channel)
    closed = {key: table for key, table in settings.closed.items() if key != channel}
    refereed = tuple(one for one in settings.refereed if not (wanted.shared and one == channel))
    await store.change_settings(tables=settings.tables | {channel: wanted}, closed=closed, refereed=refereed)
    if wanted.shared and not (was_shared or channel in settings.once_shared):
        await _uncover(scene)
    elif wanted.referee != scene.user and channel not in (*settings.tables, *settings.once_shared):
        await _confirm_inheritance(scene)
    if wanted.shared or not was_shared:
        return []
    everyone = await characters.at_table(store, channel)
    seated = [one for one in everyone if one.before_sharing and not one.pending]
    following = [one for one in everyone if one.npc and one.follower]
    held = [one for one in seated if approval.approved_by_players(scene, one) or unearned(one)]
    plans = [
        Plan(one, placing(one, pending=True) if one in held else placing(one, before_sharing=""))
        for one in seated
    ]
    plans += [Plan(one, end_loan(one)) for one in following]
    await history.commit(scene, Act("/table open", incidental=True), plans)
    return held + following


async def _hidden_things(scene: Scene) -> str:
    # Translators: this and the next four are listed in "This table hides {things}."
    words = {
        "npcs": say("NPCs"),
        "foes": say("stat lines"),
        "lists": say("lists"),
        "entries": say("secret clocks or notes"),
        "rolls": say("secret rolls"),
    }
    hidden = await tables.hidden_things(scene.store, scene.channel)
    return listing([words[one] for one in hidden]) if hidden else ""


async def _confirm_inheritance(scene: Scene) -> None:
    if hidden := await _hidden_things(scene):
        question = say(
            "The table that closed here still hides {things}, and the referee whom you named could read "
            "them. Open it again? To start afresh, use another channel.",
            things=hidden,
        )
        ask(question, {say("Open it again"): True})


async def _uncover(scene: Scene) -> None:
    if hidden := await _hidden_things(scene):
        question = say(
            "This table hides {things}. Once it is shared, anyone here can read them "
            "and their past in the log, even what has been deleted. Share it?",
            things=hidden,
        )
        ask(question, {say("Share it"): True})
    table = await tables.get(scene.store, scene.channel)
    shown = [Amend("clocks", one.name, {"secret": False}) for one in table.sheet.clocks if one.secret]
    await history.commit(scene, Act("/table open", incidental=True), [Plan(table, shown)])


async def clear(scene: Scene, channel: int) -> None:
    """Ends the fights in the channel or at its table, and closes the table. Every character is kept."""
    store = scene.store
    for place in await fights.channels_at(store, channel, channel):
        if fight := await fights.get(store, place):
            fighters = await characters.each_of(store, fight.characters)
            await rounds.end_conditions_of_the_fight(scene, fighters.values(), _CLOSE)
        await fights.end(store, place)
        scene.trail.fights.add(place)
    if channel in store.settings.tables:
        settings, plans = store.settings, []
        shared = settings.is_shared(channel)
        for one in await characters.at_table(store, channel):
            # Its NPCs pass to the server's referees, whose players have not met them. A shared table's stay
            # in its channel, or any member could fill the referees' room with them.
            moved = [] if shared and one.npc else [*leave_party(one), *placing(one, hidden=one.npc)]
            plans.append(Plan(one, [*(end_loan(one) if one.follower else ()), *moved]))
        await history.commit(scene, _CLOSE, plans)
        if not shared:
            await history.unseat_deleted_npcs(scene, channel)
            await foes.pass_to_server(scene, channel)
        closed = settings.closed | {channel: replace(settings.tables[channel], referee=None)}
        await store.change_settings(
            tables={key: table for key, table in settings.tables.items() if key != channel},
            closed=dict(list(closed.items())[-MOST_TABLES:]),
        )


async def forget(services: Services, server: int, channel: int) -> None:
    scene = Scene(services, Caller(server), Right.ANYONE)
    await upgrading.play(scene, lambda: clear(scene, channel), writes=True)
