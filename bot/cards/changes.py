"""The cards of changes to characters and tables."""

from collections.abc import Callable, Mapping, Sequence

from bot.cards.card import Button, Card, Field, Form, Tone, private, with_aside
from bot.cards.facts import each_in_words
from bot.cards.roll_text import working
from bot.cards.status import bar
from bot.cards.text import bold, dotted, escape, plural
from bot.rights import Asker, Right
from rules.dice import has_dice
from rules.names import listing
from rules.namesakes import labels
from rules.sheets.change import Change
from rules.sheets.character import Character
from rules.sheets.facts import aimed_pool
from rules.sheets.subject import S, Subject
from rules.wounding import FULL, Amount

_MOST_ON_A_LINE = 3


def who(names: Sequence[str]) -> str:
    return (
        listing(names) if 0 < len(names) < 4 else plural(len(names), "character") if names else "a character"
    )


def told(
    draw: Callable[[Sequence[Change[S]], Asker], Card], asker: Asker, changes: Sequence[Change[S]]
) -> list[Card]:
    """The table is shown what it may know, and the asker is shown the rest in private."""
    public = [change for change in changes if not change.secret]
    if changes and not public:
        return [private(draw(changes, asker))]
    subjects = [change.after for change in changes]
    return with_aside(lambda reader: draw(changes if reader is asker else public, reader), asker, subjects)


def change_card(
    heading: str,
    changes: Sequence[Change[Subject]],
    reader: Asker,
    *,
    undo: int | None = None,
    notes: Sequence[str] = (),
    tone: Tone = Tone.PLAIN,
    one_a_line: bool = False,
) -> Card:
    """`{}` in the heading stands for who was changed."""
    lines, names = [], labels([change.after for change in changes])
    for _, after, effects, facts, secret in changes:
        readable = reader.may(Right.REFEREE if secret else Right.READ, after)
        parts = each_in_words(effects, facts, after.system, readable=readable)
        if len(changes) > 1 or "{}" not in heading:
            lines.append(dotted(bold(names[after.id]), *parts))
        else:
            lines += parts if one_a_line or len(parts) > _MOST_ON_A_LINE else [dotted(*parts)]
        alone = len(lines) == len(changes) == 1
        if readable and alone and isinstance(after, Character) and (pool := aimed_pool(after, effects)):
            lines.append(bar(after.values, after.system.pools[pool]))
    return Card(
        heading.format(who([names[change.after.id] for change in changes])),
        [*lines, *notes],
        tone,
        controls=[Button("Undo", "undo", (undo,))] if undo else (),
    )


def wound_card(
    changes: Sequence[Change],
    reader: Asker,
    dealt: Mapping[int, Amount],
    reason: str | None,
    undo: int | None,
    *,
    healing: bool,
) -> Card:
    shown = {change.after.id: _as_shown(dealt[change.after.id], reader) for change in changes}
    first = next(iter(shown.values()))
    if first and all(amount is first for amount in shown.values()):
        heading = (
            "Full healing for {}"
            if first is FULL
            else f"{first.points} {'healing for' if healing else 'damage to'} {{}}"
        )
        notes = [amount_text(first)]
    else:
        heading, names = (
            "Healing for {}" if healing else "Damage to {}",
            labels([change.after for change in changes]),
        )
        notes = [
            f"{escape(names[target])}: {amount_text(amount)}" for target, amount in shown.items() if amount
        ]
        notes += (
            ["The amount is for the referee, as it uses an NPC's scores."] if None in shown.values() else []
        )
    notes = [*filter(None, notes), *([f"Reason: {escape(reason)}"] if reason else [])]
    return change_card(
        heading, changes, reader, undo=undo, notes=notes, tone=Tone.GOOD if healing else Tone.BAD
    )


def _as_shown(amount: Amount, reader: Asker) -> Amount | None:
    return amount if all(reader.may(Right.READ, owner) for owner in amount.owners) else None


def amount_text(amount: Amount) -> str:
    roll = amount.roll
    if roll is None or not (has_dice(roll.expression) or str(roll.expression) != str(amount.points)):
        return ""
    whose = f", with the scores of {escape(listing(amount.owners))}" if amount.owners else ""
    return f"{working(roll)} = {roll.total}{whose}"


def quiet_round(undo: int) -> Card:
    controls = [Button("Undo", "undo", (undo,))]
    return Card("", ["A round passes, and no condition has any effect."], controls=controls, private=True)


def wound_form(action: str, candidates: Sequence[Character]) -> Form:
    """`action` is damage or heal."""
    fields = [Field("amount", "Amount", "7, or 2d6+1"), Field("reason", "Reason", required=False)]
    pools = {key: pool.name for one in candidates for key, pool in one.system.pools.items()}
    if len(pools) > 1:
        label = "Pool (leave empty for the usual one)"
        fields.insert(1, Field("pool", label, required=False, choices=dict(list(pools.items())[:25])))
    if len(candidates) == 1:
        return Form(f"{action.title()} {candidates[0]}", "wound", (action, candidates[0].id), fields)
    names = labels(candidates)
    everyone = Field(
        "target", "Who", choices={str(one.id): names[one.id] for one in candidates}, several=True
    )
    return Form(action.title(), "wound", (action,), [everyone, *fields])
