"""A player's characters: entering, showing, naming, training, changing and deleting them."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.cards import characters as cards
from bot.cards.card import Answer, Card, File, Form, in_place, undo_button
from bot.cards.changes import change_card, told
from bot.cards.files import counters_left_out
from bot.cards.sheet import sheet_card
from bot.cards.system_messages import note
from bot.cards.text import file_name
from bot.cards.training import picks_in, trained_cards, training_card
from bot.interactions import suggestions, uploads
from bot.interactions.options import (
    ANY_CHARACTER,
    CHARACTER,
    OWN_CHARACTER,
    SCORES,
    SYSTEM,
    LongText,
    Option,
    Picked,
    Text,
    options,
)
from bot.interactions.runner import handles
from bot.play import arrivals, finding, history, lending, naming, search, seating
from bot.play.history import Act, Plan
from bot.play.scene import Scene
from bot.rights import EVERYONE, Right
from bot.store import characters, people, systems
from bot.store.events import Undo
from rules.doubts import ask
from rules.errors import Refusal
from rules.files.stat_line import read_scores
from rules.games.named import Named
from rules.games.system import Skill, System
from rules.messages import later, say
from rules.names import clean_name, listing
from rules.revisions import settled
from rules.sheets import advancement, creation, dealing, making
from rules.sheets.character import Character
from rules.sheets.effects import Rename, Train
from rules.sheets.sheet import LONGEST_NOTES

Number = app_commands.Range[int, -9999, 9999]


def _editable(game: System) -> list[Named]:
    defence = [Named(key="defence", name=say("Defence"))] if game.reads_defence else []
    return [*game.editable.values(), *(pool for pool in game.pools.values() if not pool.stat), *defence]


class Characters(commands.Cog):
    character = app_commands.Group(name="character", description="Manage characters")

    @character.command()
    @options(name="The character's name", scores=SCORES, system=SYSTEM)
    @handles(Right.MEMBER, writes=True)
    async def create(self, scene: Scene, name: Text, scores: LongText, system: Text | None = None) -> Card:
        """Enter a character from a paper sheet"""
        game = await finding.system(scene, system)
        entered = creation.entered(
            clean_name(name), game, read_scores(scores, game), scene.dice, scene.store.settings.method
        )
        if not scene.asker.may(Right.REFEREE):
            dealing.require_fair(game, entered.method, entered.sheet.scores)
        return sheet_card(await arrivals.admit(scene, entered), scene.asker, new=True)

    @character.command(name="list")
    @handles(private=True)
    async def show(self, scene: Scene) -> Card:
        """List your characters"""
        return await _own_list(scene, 0)

    @handles(button="characters")
    async def turn_page(self, scene: Scene, page: str) -> Card:
        return in_place(await _own_list(scene, int(page)))

    @character.command()
    @options(character=OWN_CHARACTER)
    @handles(writes=True)
    async def switch(self, scene: Scene, character: Text) -> Card:
        """Play as another of your characters"""
        chosen = await finding.own_approved(scene, character)
        moved = await seating.move(scene, "switch", chosen, activate=True)
        return cards.seated(
            say("{player} now plays {name}.", player=scene.user_name, name=chosen), chosen, moved
        )

    @character.command()
    @options(character=CHARACTER, to="Who runs them: you, for a follower. Leave it out to take them back")
    @handles(writes=True)
    async def lend(self, scene: Scene, character: Text, to: discord.User | None = None) -> Card:
        """Let someone else run a character, or make one a follower"""
        if to and to.bot:
            raise Refusal(say("A bot cannot run a character. Name a person."))
        before = await finding.character(scene, character)
        after, played = await lending.lend(scene, before, to.id if to else None)
        if to:
            await people.remember(scene.store, to.id, to.display_name)
        return replace(
            cards.loan_card(before, after, to.display_name if to else "", played),
            controls=[undo_button(scene.id)] if scene.trail.undoable else [],
            pings=[after.borrower] if after.borrower and after.borrower != scene.user else [],
        )

    @character.command()
    @options(character=CHARACTER, name="The new name")
    @handles(writes=True)
    async def rename(self, scene: Scene, character: Text, name: Text) -> Card:
        """Rename a character"""
        before = await finding.character(scene, character, own=not scene.asker.may(Right.REFEREE))
        return cards.renamed_card(before, await _rename(scene, before, name))

    @handles(button="ask-name")
    async def ask_name(self, scene: Scene, identity: str) -> Form:
        return cards.rename_form(await finding.by_id(scene, identity, Right.ALTER))

    @handles(writes=True, button="rename")
    async def take_name(self, scene: Scene, identity: str, *, name: str) -> Card:
        renamed = await _rename(scene, await finding.by_id(scene, identity), name)
        return in_place(sheet_card(renamed, scene.asker, new=True))

    @character.command()
    @options(character=CHARACTER)
    @handles(writes=True, private=True)
    async def delete(self, scene: Scene, character: Text) -> Card:
        """Delete a character, after asking"""
        found = await _to_delete(scene, character)
        ask(cards.deletion_question(found), {say("Delete"): True})
        await arrivals.delete(scene, found, private=True)
        return cards.deleted_card(found, scene.id)

    @character.command()
    @options(character=Option("A deleted character", suggestions.deleted_characters))
    @handles(writes=True)
    async def restore(self, scene: Scene, character: Text) -> Answer:
        """Bring back a deleted character"""
        return await _restore(scene, (await search.deleted(scene, character)).id)

    @handles(writes=True, button="restore")
    async def press_restore(self, scene: Scene, identity: str) -> Answer:
        return await _restore(scene, int(identity))

    @handles(Right.REFEREE, writes=True, button="approve")
    async def approve(self, scene: Scene, identity: str) -> Answer:
        before = await finding.by_id(scene, identity, Right.REFEREE)
        if not before.pending:
            raise Refusal(say("{name} is already approved. See /party.", name=before))
        after = await history.commit_one(scene, Act("approve"), before, await seating.approved(scene, before))
        if after.active or after.table:
            news = say("{name} is approved.", name=after)
        else:
            news = say("{name} is approved. Their player can switch to them after the fight.", name=after)
        return [in_place(sheet_card(after, EVERYONE)), note(news)]

    @character.command()
    @options(
        character=ANY_CHARACTER,
        ability=Option("An ability, a skill, or defence", suggestions.from_game(_editable)),
        score="The new score, or ranks",
    )
    @handles(Right.REFEREE, writes=True)
    async def edit(self, scene: Scene, character: Text, ability: Picked, score: Number) -> Answer:
        """Referee: set a score or a skill's ranks"""
        before = await finding.character(scene, character)
        scene.asker.require(Right.REFEREE, before)
        plan = Plan(before, [making.edit(before, ability, score)])
        changes = await history.commit(scene, Act("edit", Undo.REFEREE, private=True), [plan])
        return told(partial(change_card, later("Edited {who}"), undo=scene.id), scene.asker, changes)

    @character.command()
    @options(
        skill=Option(
            "The skill, or a list: shooting 2, science 1",
            suggestions.after_commas(suggestions.from_game(lambda game: game.skills.values())),
        ),
        ranks="How many ranks to add; 1 if left out",
        character=CHARACTER,
    )
    @handles(writes=True)
    async def train(
        self, scene: Scene, skill: Picked, ranks: Number | None = None, character: Text | None = None
    ) -> Answer:
        """Spend ranks on skills, for good"""
        before = await finding.character(scene, character)
        scene.asker.require(Right.ALTER, before)
        return await _train(scene, before, advancement.wanted(before.system, skill, ranks))

    @handles(button="train")
    async def ask_training(self, scene: Scene, identity: str) -> Card:
        return training_card(await finding.by_id(scene, identity, Right.ALTER), [])

    @handles(button="train-add")
    async def add_rank(
        self, scene: Scene, identity: str, stamp: str, draft: str, _menu: str, *picks: str
    ) -> Card:
        found = await finding.by_id(scene, identity, Right.ALTER)
        return in_place(training_card(found, picks_in(found, stamp, draft + "".join(picks))))

    @handles(button="train-back")
    async def take_rank_back(self, scene: Scene, identity: str, stamp: str, draft: str, *picks: str) -> Card:
        found = await finding.by_id(scene, identity, Right.ALTER)
        left = "".join((Counter(draft) - Counter(picks)).elements())
        return in_place(training_card(found, picks_in(found, stamp, left)))

    @handles(writes=True, button="train-confirm")
    async def confirm_training(self, scene: Scene, identity: str, stamp: str, draft: str) -> Answer:
        found = await finding.by_id(scene, identity, Right.ALTER)
        done = in_place(note(say("{name} is trained.", name=found), private=True))
        return [done, *await _train(scene, found, Counter(picks_in(found, stamp, draft)))]

    @character.command()
    @options(character=CHARACTER)
    @handles(private=True)
    async def notes(self, scene: Scene, character: Text | None = None) -> Form:
        """Write a description, and give a portrait"""
        found = await finding.character(scene, character)
        scene.asker.require(Right.ALTER, found)
        return cards.notes_form(found)

    @handles(writes=True, private=True, button="notes")
    async def take_notes(
        self,
        scene: Scene,
        identity: str,
        old_notes: str | None = None,
        old_portrait: str | None = None,
        *,
        notes: str = "",
        portrait: str = "",
    ) -> Answer:
        before = await finding.by_id(scene, identity, Right.ALTER)
        sheet = before.sheet
        notes = settled(
            say("Description"), old_notes, sheet.description, notes.strip(), room_for_both=LONGEST_NOTES
        )
        portrait = settled(say("Portrait"), old_portrait, sheet.portrait, portrait)
        effects, problem = making.describe(before, notes, portrait)
        act = Act("notes", Undo.OWNER, private=True, before_play=True)
        after = await history.commit_one(scene, act, before, effects)
        return cards.notes_saved(after, scene.asker, problem)

    @character.command()
    @options(character=ANY_CHARACTER)
    @handles(private=True, heavy=True)
    async def export(self, scene: Scene, character: Text | None = None) -> Card:
        """Get a character as a file"""
        from rules.files import character_file  # Imported late: most runs never write a file.

        found = await finding.character(scene, character)
        scene.asker.require(Right.ALTER if found.borrower else Right.READ, found)
        file = File(file_name(found.name, "json"), character_file.write_character(found))
        return note(
            say("Here is {name}. /character import reads this on any server.", name=found),
            private=True,
            file=file,
        )

    @character.command(name="import")
    @options(file="A file from /character export", name="Another name, if that one is taken")
    @handles(Right.MEMBER, heavy=True)
    async def import_(self, scene: Scene, file: discord.Attachment, name: Text | None = None) -> Answer:
        """Bring a character in from a file"""
        from rules.files import character_file  # Imported late: most runs never read a file.

        contents = character_file.read_character_file(await uploads.text_of(scene, file))
        await scene.begin()
        game, referee = await systems.get(scene.store, contents.system), scene.asker.may(Right.REFEREE)
        imported = character_file.imported(contents, game, name, npc=referee)
        if imported.values.exceptional:
            (free,) = await naming.for_batch(scene, imported.name, None)
            npcs = await arrivals.admit_npcs(scene, [replace(imported, name=free)])
            why = say("Its numbers are beyond a player's character, so it is an NPC.")
            return cards.new_npcs(npcs, scene.asker, scene.id, [why])
        admitted = await arrivals.admit(scene, imported)
        remarks = [note(line, private=True) for line in counters_left_out([admitted])]
        return [sheet_card(admitted, scene.asker, new=True), *remarks]


async def _own_list(scene: Scene, page: int) -> Card:
    lent = [one for one in await characters.borrowed(scene.store, scene.user) if one.player != scene.user]
    return cards.own_list(await characters.of_player(scene.store, scene.user), lent, page)


async def _to_delete(scene: Scene, typed: str) -> list[Character]:
    """One character, or for a referee several NPCs."""
    referee = scene.asker.may(Right.REFEREE)
    if referee and not await finding.means_party(scene, typed):
        found = await finding.targets(scene, typed)
    else:
        found = [await finding.character(scene, typed, own=not referee)]
    if len(found) > 1 and (played := [one for one in found if not one.npc]):
        raise Refusal(
            say("Players' characters are deleted one at a time. Leave out {names}.", names=listing(played))
        )
    scene.asker.require(Right.ALTER if len(found) == 1 else Right.REFEREE, *found)
    await seating.require_free_to_leave(scene, found[0])
    return found


async def _rename(scene: Scene, before: Character, name: str) -> Character:
    scene.asker.require(Right.ALTER, before)
    await naming.claim(scene, before, name := clean_name(name))
    effects = [Rename(name), *await naming.after_renaming(scene, before)]
    return await history.commit_one(scene, Act("rename", Undo.OWNER, private=True), before, effects)


async def _train(scene: Scene, character: Character, ranks: Mapping[Skill, int]) -> list[Card]:
    """Only a referee undoes it, or a player could move their ranks before each check."""
    if len(ranks) > 1:
        advancement.require_budget(character, sum(ranks.values()))
    plan = Plan(character, [Train(skill.key, number) for skill, number in ranks.items()])
    # Where there are choices, training is part of making a character.
    act = Act("train", Undo.REFEREE, private=True, before_play=bool(character.system.creation.choices))
    return trained_cards(await history.commit(scene, act, [plan]), scene.asker, scene.id)


async def _restore(scene: Scene, identity: int) -> Answer:
    before = await characters.get(scene.store, identity)
    if before is None or not before.deleted or not scene.asker.knows_of(before):
        raise Refusal(say("That character is not among the deleted. See /character list."))
    scene.asker.require(Right.ALTER, before)
    return cards.restored_cards(before, await arrivals.restore(scene, before), scene.asker)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Characters())
