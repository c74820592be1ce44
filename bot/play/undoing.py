"""Takes an act back. Everything is worked out before anything is saved, so a refusal leaves no trace."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from bot.play import approval, fight_history, history, holders, lending, naming, rolls, seating
from bot.play.history import Act, Plan
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import characters, directory, events, fights, tables
from bot.store.events import Event, LogLine, Overtaken, Status, Undo
from rules import allowance
from rules.allowance import OverLimit
from rules.errors import FinalRefusal, Refusal
from rules.messages import say
from rules.names import listing
from rules.sheets.change import Change
from rules.sheets.character import Character
from rules.sheets.effects import Effect, MoveCommon, Place, Remark, only_records
from rules.sheets.facts import Held, Lent, table_title
from rules.sheets.fight import Fight
from rules.sheets.making import placing
from rules.sheets.sheet import CountersSeen
from rules.sheets.subject import Subject, Table
from rules.undo import replay
from rules.undo.replay import Checkpoint, Obstacle, PastChange
from rules.undo.rerunning import Twins, Uncheckable, runs_the_same, unordered

_MAKERS_RIGHT = {Undo.WOUNDER: Right.WOUND, Undo.PLAYER: Right.RUN, Undo.OWNER: Right.ALTER}

# Tables as they would have been, by id and version, from the change that is taken back onwards.
_OtherTimes = dict[tuple[int, int], Table]


class Rewind(NamedTuple):
    current: Subject
    taken_back: list[Event]
    result: Checkpoint
    checkpoints: list[tuple[Event, Checkpoint]]  # Later ones, as they would have been.
    followed: bool  # By other changes that still stand.
    revised: list[tuple[Event, Sequence[Effect]]]  # Later ones that would have seen other counters.

    @property
    def idle(self) -> bool:
        """A round passed for them, and its Undo changes nothing either."""
        return all(map(_idle, self.taken_back)) and self.result == Checkpoint.of(self.current)


class Reversal(NamedTuple):
    interaction: int | None  # Whose card is to be marked.
    rewinds: list[Rewind]
    fights: dict[int, Fight | None]  # By channel.
    other_events: list[Event]  # Those with no subject.


def standing(made: Sequence[Event]) -> list[Event]:
    """What an Undo of this interaction would take back."""
    return [event for event in made if event.undo is not Undo.NOBODY and event.status is not Status.UNDONE]


async def prepare(scene: Scene, made: Sequence[Event]) -> Reversal:
    try:
        with allowance.granted():  # Its own, so that enough is left to say that it was too much.
            return await _prepare(scene, made)
    except OverLimit as over:
        raise FinalRefusal(
            say(
                "Too much has happened since: replaying it takes over {limit}. Set it right by hand.",
                limit=over.limit,
            )
        ) from None


async def _prepare(scene: Scene, made: Sequence[Event]) -> Reversal:
    """Checks the asker's rights as they are now, and works out what the act's Undo would leave."""
    to_undo = standing(made)
    changed = [event for event in to_undo if event.subject]
    subjects = await subjects_of(scene, changed)
    if not all(scene.asker.knows_of(one) for one in subjects.values() if isinstance(one, Character)):
        raise FinalRefusal(say("That was done to an NPC who is not yours here. Ask their referee."))
    as_giver = await _gave(scene, changed, subjects)
    # If the one who caused them has been erased, its consequences are left to a referee.
    excused = [event for event in changed if event.undo is Undo.FOLLOWS]
    excused = changed if as_giver else excused if len(excused) < len(changed) else []
    for event in (event for event in changed if not (event in excused or _idle(event))):
        _require_right(scene, event, subjects[event.subject or 0])
    earlier = await fight_history.before(scene, to_undo)
    rewinds = await prepare_rewinds(scene, changed, subjects)
    for rewind in (rewind for rewind in rewinds if not (rewind.idle or rewind.taken_back[0] in excused)):
        _require_right(scene, rewind.taken_back[0], rewind.current)
    return Reversal(made[0].interaction, rewinds, earlier, [event for event in to_undo if not event.subject])


async def subjects_of(scene: Scene, changed: Sequence[Event]) -> dict[int, Subject]:
    """By id, in the order of these events."""
    identities = [event.subject for event in changed if event.subject]
    shared = [event.subject or 0 for event in changed if event.to_table]
    found: dict[int, Subject] = {
        **await characters.each_of(scene.store, identities, deleted_too=True),
        **await tables.each_of(scene.store, shared),
    }
    return {one: found[one] for one in identities}


async def prepare_rewinds(
    scene: Scene, made: Sequence[Event], subjects: Mapping[int, Subject]
) -> list[Rewind]:
    """For a caller that has checked the rights. Tables are replayed first, since characters read them."""
    by_subject = defaultdict(list)
    for event in made:
        by_subject[event.subject].append(event)
    await _require_unplayed(scene, made, [one for one in subjects.values() if isinstance(one, Character)])
    firsts = {key: by_subject[key][0].version or 0 for key in subjects}
    rewinds: dict[int, Rewind] = {}
    other_times: _OtherTimes = {}
    for table in (one for one in subjects.values() if isinstance(one, Table)):
        own = by_subject[table.id]
        rewinds[table.id] = await _rewind(scene, table, own, firsts[table.id], other_times)
        if any(isinstance(effect, MoveCommon) for event in own for effect in event.effects):
            for reader, version in (await events.readers_since(scene.store, own[0])).items():
                firsts[reader] = min(version, firsts.get(reader, version))
    readers = await characters.each_of(scene.store, list(firsts.keys() - by_subject.keys()), deleted_too=True)
    in_order = [
        rewinds.get(key) or await _rewind(scene, one, by_subject[key], firsts[key], other_times)
        for key, one in {**subjects, **readers}.items()
    ]
    await _require_place(scene, in_order)
    return in_order


async def carry_out(scene: Scene, reversal: Reversal) -> list[Change[Subject]]:
    changes = []
    for rewind in reversal.rewinds:
        current, taken_back, result, checkpoints, _, revised = rewind
        scene.trail.rewritten.update(one.interaction for one in (*taken_back, *(it for it, _ in revised[:1])))
        for event, seeing in revised:
            await events.amend(scene.store, event, effects=seeing)
        for event, checkpoint in checkpoints:
            await events.amend(scene.store, event, checkpoint=checkpoint)
        for event in taken_back:
            await events.amend(scene.store, event, status=Status.UNDONE)
        if rewind.idle:
            continue
        act = Act("undo", private=any(event.secret for event in taken_back), incidental=True)
        effects = await _back_in_place(scene, current, rewind) if isinstance(current, Character) else []
        changes += await history.commit(scene, act, [Plan(current, effects, result)])
        if isinstance(current, Character) and current.deleted and not result.deleted:
            await rolls.catch_up(scene, current)
    for event in reversal.other_events:
        await events.amend(scene.store, event, status=Status.UNDONE)
    await fight_history.restore(scene, reversal.fights)
    scene.trail.undone = reversal.interaction
    return changes


async def pass_over(scene: Scene, made: Sequence[Event]) -> None:
    """The next /undo goes on to the act before. The card's button may still work."""
    for event in made:
        if event.status is Status.STANDS:
            await events.amend(scene.store, event, status=Status.PASSED_OVER)


async def names_in(scene: Scene, made: Sequence[Event]) -> list[str]:
    """Those whom the act was meant for, as far as the asker may know of them."""
    meant = [event for event in made if event.subject and event.status is Status.STANDS]
    meant = [event for event in meant if event.undo is not Undo.FOLLOWS]
    listed = await directory.among(scene.store, [event.subject or 0 for event in meant])
    shared = await tables.each_of(scene.store, [event.subject or 0 for event in meant if event.to_table])
    return [one.name for one in listed if scene.asker.knows_of(one)] + list(map(str, shared.values()))


async def _gave(scene: Scene, changed: Sequence[Event], found: Mapping[int, Subject]) -> bool:
    """Whether this is the asker's own gift, which they may take back from someone else's sheet."""
    if not (changed and changed[0].action == "give"):
        return False
    if not holders.is_whole(changed):
        raise FinalRefusal(say("The other character's data has been erased. Use /item add or /item drop."))
    if changed[0].actor != scene.user or changed[0].undo is not Undo.GIVER:
        return False
    await holders.require_handling(scene, found[changed[0].subject or 0])
    return True


def _idle(event: Event) -> bool:
    return (event.action == "round" and not event.facts) or only_records(event.effects)


def _require_right(scene: Scene, event: Event, character: Subject) -> None:
    asker = scene.asker
    if event.actor == scene.user and event.undo in _MAKERS_RIGHT:
        asker.require(_MAKERS_RIGHT[event.undo], character)
    elif event.undo is Undo.OWNER and asker.shared:
        asker.require(Right.ALTER, character)
    elif event.to_table and event.secret:
        asker.require_refereeing(character.table)
    elif asker.own_table or asker.may(Right.REFEREE, character):
        asker.require(Right.REFEREE, character)
    elif event.actor == scene.user and event.action in ("damage", "heal"):
        raise FinalRefusal(
            say(
                "Only {name}'s referee can undo a change that rolled dice, or was a referee's. Ask them.",
                name=character,
            )
        )
    elif event.to_table:
        raise FinalRefusal(say("Only a referee can undo that. Ask one."))
    else:
        raise FinalRefusal(say("Only {name}'s referee can undo that. Ask them.", name=character))


async def _require_unplayed(scene: Scene, made: Sequence[Event], subjects: Sequence[Character]) -> None:
    arrived = {event.subject for event in made if event.action in ("roll", "enter", "import")}
    fighting = await fights.fighters(scene.store) if arrived else {}
    present = (one for one in subjects if one.id in arrived and not one.deleted)
    if played := [one for one in present if one.id in fighting or not (one.hidden or one.unplayed)]:
        raise Refusal(
            say(
                "Undo would delete {names}, now in play. For that, use /character delete.",
                names=listing(played),
            )
        )


async def require_same_in_place_of(scene: Scene, undone: Event, changes: Sequence[Change]) -> None:
    """Refuses unless a character's latest changes would have left them the same, made when `undone` was."""
    change = changes[-1]
    now = change.after
    since = await events.since_checkpoint(scene.store, now, undone.version or 0)
    steps, place = _past_changes(now, since), (undone.version or 0) - (since[0].version or 0)
    if all(isinstance(one, Remark) for step in steps[place : -len(changes)] for one in step.effects):
        return  # Nothing that still stands has come between.
    with suppress(Refusal, Uncheckable):
        *earlier, result = replay.without(now, steps, {len(steps) - 1}, (place, change.effects))
        twins = Twins(change.before, earlier[place].restored_to(now))
        is_same = len(changes) == 1 and unordered(result.sheet) == unordered(now.sheet)
        if is_same and runs_the_same(change.effects, lambda _: twins):
            return
    raise Refusal(
        say(
            "{name} has changed since that hit, in a way that would then have come out differently. "
            "Undo the later change first (/log shows it), or use /damage or /heal.",
            name=now,
        )
    )


def _past_changes(current: Subject, since: Sequence[Event]) -> list[PastChange]:
    first = since[0].version or 0
    steps = [PastChange((), None)] * (current.changes - first)  # Replay needs a place for those not read too.
    for event in since:
        effects = () if event.status is Status.UNDONE else event.effects
        steps[(event.version or 0) - first] = PastChange(effects, event.checkpoint)
    return steps


async def _rewind(
    scene: Scene, current: Subject, own: list[Event], version: int, other_times: _OtherTimes
) -> Rewind:
    """`version` is the first that could differ. A table adds to `other_times`, and a character reads them."""
    since = own
    if not (own and own[0].checkpoint and version == current.changes - 1):
        since = await events.since_checkpoint(scene.store, current, version)
    first = since[0].version or 0
    places = {(event.version or 0) - first for event in own}
    at = {(event.version or 0) - first: event for event in since}

    def instead(seen: CountersSeen) -> CountersSeen:
        table = other_times.get((seen.table, seen.version))
        return table.seen_in(current.system) if table else seen

    steps = _past_changes(current, since)
    for place in at.keys() - places if other_times else ():
        steps[place] = steps[place]._replace(revised=replay.seeing(steps[place].effects, instead))
    try:
        *earlier, result = timeline = replay.without(current, steps, places)
    except Obstacle as obstacle:
        raise await _overtaken(scene, current, at[obstacle.place], obstacle) from None
    if isinstance(current, Table):
        for then in range(version + 1, current.changes + 1):
            other_times[current.id, then] = replace(timeline[then - first].restored_to(current), changes=then)
    moved = [
        (event, earlier[place])
        for place, event in at.items()
        if place > version - first and event.checkpoint not in (None, earlier[place])
    ]
    followed = any(step.effects for step in steps[max(places, default=0) + 1 :])
    revised = [(at[place], one.revised) for place, one in enumerate(steps) if one.revised]
    return Rewind(current, own, result, moved, followed, revised)


async def _overtaken(scene: Scene, subject: Subject, later: Event, obstacle: Obstacle) -> Refusal:
    """A change that only saw the table's counters move is named by the part of its act that moved them."""
    if isinstance(subject, Character) and not scene.asker.knows_of(subject):
        return Refusal(say("Something has happened since that depends on it. Ask the referee."))
    if later.undo is Undo.FOLLOWS or (later.action == "track" and not later.facts):
        parts = await events.of_interaction(scene.store, later.interaction)
        told = [
            one for one in parts for fact in one.facts if isinstance(fact, Held) and fact.field == "common"
        ]
        if told:
            later, (subject,) = told[0], (await subjects_of(scene, told[:1])).values()
    readable = scene.asker.reads_change(subject, later.version, secret=later.secret)
    name = table_title(subject.name, later.facts) if later.to_table else subject.name
    is_theirs = _idle(later) or (later.actor == scene.user and later.undo is not Undo.REFEREE)
    needs_referee = not (is_theirs or scene.asker.may(Right.REFEREE, subject))
    return Overtaken(LogLine(later, name, subject.system, readable), obstacle.uncheckable, needs_referee)


async def _require_place(scene: Scene, rewinds: Sequence[Rewind]) -> None:
    """What the sheet alone cannot tell: whether the server still has room for them, and their names."""
    returning = []
    for current, taken_back, result, *_ in rewinds:
        if isinstance(current, Table) and result.restored_to(current).entry and not current.entry:
            await history.require_room_at_table(scene, current)
        if not isinstance(current, Character):
            continue
        if loan := _loan(taken_back):
            await lending.require_undoable(scene, current, loan)
        returning += [current] if (returns := current.deleted and not result.deleted) else []
        if (returns or result.name != current.name) and not await naming.is_free(scene, current, result.name):
            raise Refusal(
                say("Someone else has taken the name {name} since. Rename them first.", name=result.name)
            )
        if (result.away and not current.away) or (result.deleted and not current.deleted):
            await seating.require_free_to_leave(scene, current)
    await seating.require_room(scene, returning)


def _loan(taken_back: Sequence[Event]) -> Lent | None:
    """A loan is not replayed. It is put back from this fact."""
    lendings = (event for event in taken_back if event.action == "lend")
    return next((fact for event in lendings for fact in event.facts if isinstance(fact, Lent)), None)


async def _back_in_place(scene: Scene, current: Character, rewind: Rewind) -> list[Effect]:
    undone = rewind.result.restored_to(current)
    placed = [effect for event in rewind.taken_back for effect in event.effects if isinstance(effect, Place)]
    if loan := _loan(rewind.taken_back):
        return await lending.effects_of_undo(scene, undone, loan)
    if undone.deleted:
        return placing(undone, active=False)
    if current.deleted:
        return await seating.coming_back(scene, undone)
    if undone.name != current.name:
        was_known = Place("hidden", True) in placed
        return placing(undone, hidden=False) if was_known else await naming.after_renaming(scene, undone)
    # An NPC who came to this table only by that change goes back to having none.
    adopted = not undone.on_players_side and undone.table and Place("table", undone.table) in placed
    if adopted and not rewind.followed and not await seating.is_fighting(scene, undone):
        return placing(undone, table=None, hidden=undone.hidden or Place("hidden", False) in placed)
    # A player who undoes a death may have made a successor meanwhile.
    replaced = current.dead and not undone.dead and not undone.active and undone.table is None
    if replaced and not scene.asker.may(Right.REFEREE, undone):
        return await approval.on_arrival(scene, undone, only_if_additional=True)
    return []
