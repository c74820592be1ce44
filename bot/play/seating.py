"""Who each player rolls as, and when they may not change that."""

from collections.abc import Sequence

from bot.play import approval, history
from bot.play.history import Act, Plan
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import characters, fights
from rules.doubts import ask
from rules.errors import Refusal
from rules.messages import later, say
from rules.names import listing
from rules.sheets.character import MOST_NPCS, MOST_PER_PLAYER, Character
from rules.sheets.effects import Away, Effect, apply, wounding
from rules.sheets.making import placing

NO_ROOM_FOR_PLAYER = later(
    "A player can have {most} characters here. Make room with /character delete.", most=MOST_PER_PLAYER
)
NO_ROOM_FOR_NPCS = later("There can be {most} NPCs here. Make room with /character delete.", most=MOST_NPCS)


async def require_room(scene: Scene, newcomers: Sequence[Character]) -> None:
    """What a referee has imported for a player takes none of their room until they play it."""
    players = [one.player for one in newcomers if one.player]
    counts = await characters.count_of(scene.store, list(set(players)), with_unplayed=False)
    counts.update(players)
    if any(count > MOST_PER_PLAYER for count in counts.values()):
        raise Refusal(NO_ROOM_FOR_PLAYER)
    tables = [one.table for one in newcomers if one.npc]
    for table in set(tables):
        if await characters.count_npcs(scene.store, table) + tables.count(table) > MOST_NPCS:
            raise Refusal(NO_ROOM_FOR_NPCS)


async def require_free_to_leave(scene: Scene, character: Character | None) -> None:
    """A fight, or a condition that deals damage, holds a character until their referee lets them go."""
    if character is None or scene.asker.may(Right.REFEREE, character):
        return
    if await is_fighting(scene, character):
        raise Refusal(
            say(
                "{name} is in a fight. Wait for its end, or ask the referee to /initiative remove them.",
                name=character,
            )
        )
    if conditions := [name for name, _ in wounding(character)]:
        raise Refusal(
            say(
                "{name} is taking damage from {conditions}, and must stay in play. "
                "Ask the referee to remove it, or to mark them away.",
                name=character,
                conditions=listing(conditions),
            )
        )


async def is_fighting(scene: Scene, character: Character | None) -> bool:
    return bool(character and not character.dead and character.id in await fights.fighters(scene.store))


async def move(scene: Scene, action: str, character: Character, *, activate: bool) -> Character:
    """The asker takes up their character here. One who was approved only for another table must wait."""
    if approval.holds_here(scene, character) or scene.asker.shared or scene.asker.may(Right.REFEREE):
        keeps_approval = scene.store.settings.approval and approval.holds_here(scene, character)
        passes = approval.vouched_for if keeps_approval and not character.pending else approval.given
        effects = passes(scene, character)
        effects += await take_over(scene, apply(character, effects), scene.table, activate=activate)
    else:
        await require_free_to_leave(scene, character)
        if approval.brings_gains(scene, character):
            question = say(
                "{name} has gains from a shared table, so here they must wait for a referee's approval. "
                "Bring them anyway?",
                name=character,
            )
            ask(question, {say("Bring them"): True})
        effects = placing(character, pending=True, table=scene.table, active=False, approved_at=None)
        effects += placing(character, borrower=None, follower=False) if character.follower else []
    return await history.commit_one(scene, Act(action), character, effects)


async def take_over(
    scene: Scene, character: Character, table: int | None, *, activate: bool = True
) -> list[Effect]:
    """Makes its player roll as this character: at the table if one is given, and elsewhere if `activate`.

    Whoever was in that place makes way at once. The effects for this character are left to the caller.
    """
    store, player = scene.store, character.player or 0
    active = await characters.playing(store, player, None)
    displaced = active if table is None else await characters.playing(store, player, table)
    if displaced and displaced.id != character.id:
        await require_free_to_leave(scene, displaced)
    if table is not None:
        theirs = (await fights.involving(store, [character.id])).values()
        if table not in (character.table, *(one.table for one in theirs)):
            await require_free_to_leave(scene, character)
        held_elsewhere = active is not None and active != displaced and bool(wounding(active))
        # A second game at a table must not take the player's place in the server's own.
        outside = active.system.key if active and not (active.table or active.dead) else None
        activate = activate and not (
            outside == store.settings.system != character.system.key
            or character.approved_at
            or store.settings.is_shared(table)
            or held_elsewhere
            or await is_fighting(scene, active)
        )
    await _make_way(scene, character, displaced if table else None, active if activate else None)
    seat = table or (None if character.shared or character.follower else character.table)
    placed = placing(character, active=activate or character.active, table=seat, unplayed=False)
    placed += placing(character, borrower=None, follower=False) if character.follower else []
    return [*placed, Away(False)] if character.away else placed


async def fill_vacancy(scene: Scene, character: Character, in_play: Sequence[Character]) -> list[Effect]:
    """Puts a character in play only where that displaces none of the living among those `in_play`."""
    table = character.table if character.table in scene.store.settings.tables else None
    if character.npc or character.pending or character.follower:
        return placing(character, table=table)
    seated = next((one for one in in_play if table and one.table == table), None)
    if seated and not seated.dead:
        table = seated = None
    active = next((one for one in in_play if one.active), None)
    confined = character.approved_at or character.before_sharing or scene.store.settings.is_shared(table)
    vacant = not confined and (active is None or (active.dead and not character.dead))
    await _make_way(scene, character, seated, active if vacant else None)
    return placing(character, active=vacant, table=table)


async def coming_back(scene: Scene, character: Character) -> list[Effect]:
    """For a deleted character, who is approved and seated as a new one would be."""
    if character.player is None:
        return await fill_vacancy(scene, character, [])
    held = [] if character.pending else await approval.on_arrival(scene, character, only_if_additional=True)
    # What a player deleted was theirs to play. What a referee took away comes in as if it were new.
    # So does one who returns to a table that was shared, and now has a referee.
    unshared = (
        character.before_sharing and character.table in scene.store.settings.tables and not character.shared
    )
    if not held and (unshared or await characters.last_actor(scene.store, character) != character.player):
        held = approval.if_unearned(scene, character)
    in_play = await characters.played_by(scene.store, [character.player], character.table)
    return [*held, *await fill_vacancy(scene, apply(character, held), in_play)]


async def approved(scene: Scene, character: Character) -> list[Effect]:
    """Takes over as a new character does, unless that would pull its player out of a fight."""
    effects = approval.given(scene, character)
    if character.follower:
        return effects
    played = await characters.playing(scene.store, character.player or 0, character.table)
    if await is_fighting(scene, played):
        return [*effects, *placing(character, table=None)]
    return [*effects, *await take_over(scene, apply(character, effects), character.table)]


async def _make_way(
    scene: Scene, newcomer: Character, seated: Character | None, active: Character | None
) -> None:
    plans = [Plan(seated, placing(seated, table=None))] if seated else []
    plans += [Plan(active, placing(active, active=False))] if active else []
    others = (plan for plan in plans if plan.subject.id != newcomer.id)
    await history.commit(scene, Act("make-way", incidental=True), others)
