"""Checks, contests and called checks."""

import re
from collections.abc import Sequence
from fractions import Fraction

from bot.cards.card import Button, Card, Tone, paged
from bot.cards.roll_text import percent, working
from bot.cards.text import bold, dotted, escape, faces, signed
from bot.rights import Asker, Right
from rules.dice import Roll, names
from rules.games.system import Skill
from rules.rolls.advantage import Advantage
from rules.rolls.calls import Call, Called
from rules.rolls.contests import Contest
from rules.rolls.parts import DICE
from rules.rolls.rolling import Check, Result, ability_of, ranks_of

_MARKS = {True: "✅", False: "❌", None: "🎲"}
_TONES = {True: Tone.GOOD, False: Tone.BAD, None: Tone.PLAIN}
_WITH = {Advantage.BETTER: "With advantage", Advantage.WORSE: "With disadvantage"}


def title(check: Check) -> str:
    return f"{check.character.name} · {_subject(check)} check"


def _subject(check: Check) -> str:
    """A kind of check that is named for its dice shows in the working."""
    is_choice = check.asked.chose_kind and len(check.character.system.checks) > 1
    if is_choice and not re.fullmatch(DICE, check.kind.name):
        return f"{check.trait} {check.kind}"
    return check.trait.name


def need(check: Check) -> str:
    if check.target is None:
        return ""
    return f"needing {check.target} or less" if check.kind.under else f"against {check.target}"


def check_card(result: Result, reader: Asker, chance: Fraction | None, remark: str | None) -> Card:
    check, outcome = result.check, result.outcome
    success = outcome.success if outcome else None
    states = [state.name for state in check.character.values.states().values() if state.when]
    footer = dotted(*states, remark)
    if not reader.may(Right.READ, check.character):
        verdict = bold(outcome.name) if outcome else "Rolled; the referee has the total."
        lines = [*_reason(check), f"{_MARKS[success]} {verdict}", *with_advantage(check.asked.advantage)]
        return Card(title(check), lines, _TONES[success], footer)
    verdict = f"**{result.total}**, for the referee to judge"
    if outcome:
        verdict = bold(outcome.name) + _margin(result.margin, outcome.success)
        verdict += f" (natural {result.roll.total})" if result.natural else ""
    lines = [
        *_reason(check),
        f"{_MARKS[success]} {verdict}",
        f"{_sum(check, result.roll, result.total)} {need(check)}".rstrip(),
        *_named_rolls(result),
        *_training(check),
        *_unused(result),
        *includes(check.modifiers),
    ]
    odds = "" if chance is None else f"{percent(chance)} chance"
    return Card(title(check), lines, _TONES[success], dotted(odds, footer))


def _margin(margin: int | None, success: bool) -> str:
    # A natural result can overrule the margin, and "Failure by 3" would then mislead.
    return "" if margin is None or (margin >= 0) != success else f" by {abs(margin)}"


def _sum(check: Check, roll: Roll, total: int) -> str:
    if check.kind.total:
        score = f" with {escape(check.trait.name)} {check.values.value('score')}" * (
            "score" in names(check.kind.total)
        )
        return f"{working(roll)}{score} → **{total}**"
    numbers = (check.added, check.bonus, total - check.total(roll.total))
    terms = [f"{'−' if number < 0 else '+'} {abs(number)}" for number in numbers if number]
    return " ".join([working(roll), *terms, f"= **{total}**"])


def _named_rolls(result: Result) -> list[str]:
    shown = []
    for name, roll in result.rolls.items():
        now = f"→ **{result.changed[name]}**" if name in result.changed else f"= **{roll.total}**"
        shown.append(f"{escape(name.replace('_', ' ').capitalize())}: {working(roll, 100)} {now}")
    return [dotted(*shown)] if shown else []


def _training(check: Check) -> list[str]:
    """What a skill's check added."""
    if not isinstance(skill := check.trait, Skill):
        return []
    character, ability = check.character, ability_of(check.character, skill)
    parts = [f"{escape(one.name)} {ranks}" for one, ranks in ranks_of(character, skill).items() if ranks]
    score = [f"{escape(ability.name)} {character.values.value(ability.key)}"] if ability else []
    if parts:
        return [" + ".join([*score, *parts])]
    return [f"{score[0]}, untrained"] if score else []


def _reason(check: Check) -> list[str]:
    # In quotes, so that it cannot pass for the verdict.
    return [f"“{escape(check.asked.reason)}”"] if check.asked.reason else []


def _unused(result: Result) -> list[str]:
    advantage = result.check.asked.advantage
    if not (advantage and result.unused):
        return []
    # A dropped die's own strike would end this one.
    struck = _sum(result.check, result.unused, result.unused_total).replace("~~", "").replace("**", "")
    return [f"{_WITH[advantage]}, in place of ~~{struck}~~"]


def with_advantage(advantage: Advantage | None) -> list[str]:
    return [_WITH[advantage]] if advantage else []


def includes(modifiers: Sequence[tuple[str, int]]) -> list[str]:
    parts = [f"{signed(number)} {escape(cause)}" for cause, number in modifiers]
    return [f"Includes {', '.join(parts)}"] if parts else []


def contest_card(contest: Contest, reader: Asker) -> Card:
    verdict = "**Both fail**, so nobody wins" if contest.both_failed else "**A tie**"
    lines = [
        *dict.fromkeys(reason for side in contest.sides for reason in _reason(side)),
        f"🏆 {bold(contest.winner.name)} wins" if contest.winner else verdict,
    ]
    if len(contest.results) == 1:
        lines += _one_sided_lines(contest.results[0], contest.sides[1], reader)
    else:
        lines += [_contestant_line(result, reader, _standing(result)) for result in contest.results]
    return Card(" against ".join(side.character.name for side in contest.sides), lines)


def _standing(result: Result) -> str:
    check, rules = result.check, result.check.character.system.contest
    text = f" {need(check)}".rstrip() if check.kind.under or rules.must_succeed else ""
    text += f", margin {signed(result.margin or 0)}" if check.kind.under and not rules.by else ""
    return text + (f", {escape(result.outcome.name)}" if rules.must_succeed and result.outcome else "")


def _one_sided_lines(result: Result, other: Check, reader: Asker) -> list[str]:
    check, kind = result.check, result.check.kind
    opponent = f"{escape(other.character.name)}, {escape(other.trait.name)}"
    if reader.may(Right.READ, other.character):
        line = _contestant_line(result, reader, f" {need(check)}".rstrip())
        return [line, f"{opponent}: difficulty {check.asked.difficulty}"]
    # Where the difficulty is part of the roll, the working would give the opponent's number away.
    worked = filter(None, (*kind.throws.values(), *kind.rolls.values(), kind.add, kind.total))
    if any({"difficulty", "target"} & set(names(formula)) for formula in worked):
        return [f"{escape(check.character.name)}, {escape(_subject(check))}", opponent]
    return [_contestant_line(result, reader, ""), opponent]


def _contestant_line(result: Result, reader: Asker, standing: str) -> str:
    check, modifier = result.check, result.check.asked.modifier
    line = f"{escape(check.character.name)}, {escape(_subject(check))}"
    if not reader.may(Right.READ, check.character):
        # A player can type an NPC's side, so the table sees that it was helped or hindered.
        typed = ("With a bonus" if modifier > 0 else "With a penalty") if modifier else ""
        return dotted(line, *with_advantage(check.asked.advantage), typed)
    line += f": {_sum(check, result.roll, result.total)}{standing}"
    return dotted(line, *_named_rolls(result), *_unused(result), *includes(check.modifiers))


def call_card(call: Call, identity: int, reader: Asker, page: int = 0) -> Card:
    """Drawn for everyone, or privately for a referee who asked to see it all."""
    for_referee = reader.referees(call.table)
    covered = call.blind and not for_referee
    lines = [_called_line(one, reader, covered) for one in call.called]
    shown = paged(lines, page, "call-results" if for_referee else "call-page", identity)
    top = [escape(call.reason)] if call.reason else []
    if terms := dotted(
        *with_advantage(call.advantage), f"Modifier {signed(call.modifier)}" if call.modifier else ""
    ):
        top.append(terms)
    if call.finished:
        tally = dotted(*(f"{escape(outcome)}: {count}" for outcome, count in call.tally.items()))
        top.insert(0, f"**{tally if tally and not covered else 'Everyone has rolled.'}**")
    controls = [] if for_referee else _call_buttons(call, (identity, shown.number))
    return Card(
        call.title + (" (blind)" if call.blind else ""),
        [*top, *shown.lines],
        footer=shown.footer,
        controls=[*controls, *shown.buttons],
        private=for_referee,
        pings=[] if for_referee else list(dict.fromkeys(one.player for one in call.called if one.player)),
    )


def _call_buttons(call: Call, where: tuple[int, int]) -> list[Button]:
    buttons = []
    if not call.finished:
        buttons += [
            Button("Roll", "call-roll", where, main=True),
            Button("Roll the rest", "call-rest", where),
            Button("Nudge", "call-nudge", where[:1]),
        ]
    if call.blind or any(one.player is None for one in call.called):
        buttons.append(Button("Results", "call-results", where))
    if call.blind:
        buttons.append(Button("Reveal", "call-reveal", where))
    return buttons


def _called_line(called: Called, reader: Asker, covered: bool) -> str:
    name, answer = bold(called.name), called.answer
    if answer is None:
        return f"➖ {name} · cannot roll" if called.excused else f"⏳ {name} · waiting"
    if covered:
        return f"🎲 {name} · has rolled"
    verdict = escape(answer.outcome or "")
    if not reader.may(Right.READ, called):
        return f"{_MARKS[answer.success]} {name} · {verdict or 'has rolled'}"
    verdict += _margin(answer.margin, answer.success) if answer.success is not None else ""
    unused = f", in place of ~~{faces(answer.unused).replace('~~', '')}~~" if answer.unused else ""
    total = f"total {answer.total} (rolled {faces(answer.dice) or 'no dice'}{unused})"
    return dotted(f"{_MARKS[answer.success]} {name}", verdict, total, *includes(answer.modifiers))
