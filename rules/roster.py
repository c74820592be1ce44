"""Many characters as a CSV file for spreadsheets."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from rules.character import Character, Condition, Fate
from rules.character_file import FORMAT, CharacterFile, imported
from rules.errors import Refusal
from rules.names import MENTION, fold, pick, quoted
from rules.system import Named, System, by_spelling

MOST_ROWS = 500
_MOST_COLUMNS = 500
_HEADER_WITHIN = 50
# What a spreadsheet would take for a formula, number or date is marked as text with an apostrophe.
_NOT_TEXT = re.compile(r"'*(?:[=+\-@＝＋－＠.]|\d|(?:true|false)$)", re.IGNORECASE)
_OWN_COLUMNS = {
    **dict.fromkeys(("name", "character", "charactername"), "name"),
    **dict.fromkeys(("game", "system"), "game"),
    **{column: column for column in ("player", "conditions", "dead")},
}
_FATES: Mapping[str, Fate] = {
    **dict.fromkeys(("no", "false"), "alive"),
    **dict.fromkeys(("yes", "true", "killed"), "killed"),
    "wounds": "wounds",
}


class BadRows(Refusal):
    def __init__(self, faults: Mapping[int, str]) -> None:
        rows = (f"Row {number}: {fault}" for number, fault in sorted(faults.items()))
        super().__init__(
            "\n".join(["Nothing was imported. Correct these rows and send the file again.", *rows])
        )


@dataclass(frozen=True)
class Roster:
    characters: dict[int, Character]  # By row number.
    faults: dict[int, str]
    unread_columns: list[str]


def write_roster(characters: Sequence[Character]) -> bytes:
    rows = [_row(character) for character in characters]
    last = ["Conditions", "Dead"]
    columns = [*dict.fromkeys(column for row in rows for column in row if column not in last), *last]
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    table: list[Sequence[str | int]] = [[row.get(column, "") for column in columns] for row in rows]
    for cells in (columns, *table):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.match(cell) else cell for cell in cells
        )
    return out.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8.


def _row(character: Character) -> dict[str, str | int]:
    system, sheet = character.system, character.sheet
    return {
        "Name": character.name,
        # As a mention, because a spreadsheet rounds a bare id.
        "Player": "" if character.npc else f"<@{character.player}>",
        "Game": system.key,
        **{stat.name: sheet.scores[key] for key, stat in system.stats.items()},
        **{skill.name: sheet.ranks.get(key, 0) for key, skill in system.skills.items()},
        **{f"{pool} lost": sheet.damage.get(key, 0) for key, pool in system.pools.items()},
        "Conditions": msgspec.json.encode(sheet.conditions).decode() if sheet.conditions else "",
        "Dead": sheet.fate if character.dead else "",
    }


def read_roster(text: str, systems: Sequence[System], default: System) -> Roster:
    header, rows = _find_header(text)
    characters: dict[int, Character] = {}
    faults, unread = dict[int, str](), set[str]()
    first_rows: dict[str, int] = {}
    for number, cells in rows:
        try:
            character = _character(header, cells, by_spelling(systems), default, unread)
            if (first := first_rows.setdefault(fold(character.name), number)) != number:
                raise Refusal(f"{character} is also in row {first}. Rename one.")
            characters[number] = character
        except Refusal as refusal:
            faults[number] = str(refusal)
    if not rows:
        raise Refusal("The file has a header but no characters. Add a row for each.")
    return Roster(characters, faults, sorted(unread))


def _find_header(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    for delimiter in ",;\t":
        rows = _rows(text, delimiter)
        for _, cells in itertools.islice(rows, _HEADER_WITHIN):
            if sum(map(bool, cells)) > 1 and "name" in (_OWN_COLUMNS.get(fold(cell)) for cell in cells):
                body = list(itertools.islice((row for row in rows if row[1] != cells), MOST_ROWS + 1))
                if len(body) > MOST_ROWS or len(cells) > _MOST_COLUMNS:
                    raise Refusal(
                        f"A roster can have {MOST_ROWS:,} rows and {_MOST_COLUMNS} columns. Split it."
                    )
                return cells, body
    raise Refusal(
        "No row has a Name column and abilities. Save the sheet as CSV; /roster export shows the form."
    )


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for number, raw in enumerate(reader, 1):
            cells = [cell.strip() for cell in raw]
            if any(cells):
                yield (
                    number,
                    [cell[1:] if cell[:1] == "'" and _NOT_TEXT.match(cell) else cell for cell in cells],
                )
    except csv.Error:
        raise Refusal(f"Line {reader.line_num} is not CSV. Look for a quote left open.") from None


def _character(
    header: list[str], cells: list[str], systems: Mapping[str, System], default: System, unread: set[str]
) -> Character:
    if any(cells[len(header) :]):
        raise Refusal("It has more cells than the header. Look for a stray comma.")
    filled = [(column, cell) for column, cell in zip(header, cells, strict=False) if cell]
    game = next((cell for column, cell in filled if _OWN_COLUMNS.get(fold(column)) == "game"), None)
    system = pick(game, systems, "game") if game else default
    parts: dict[str, dict[str, str]] = {"own": {}, "scores": {}, "ranks": {}, "damage": {}}
    for column, cell in filled:
        if not (place := _place(fold(column), system)):
            unread.add(column or "(no heading)")
        elif place[1] in parts[place[0]]:
            raise Refusal(f"Two columns give {quoted(column)}. Keep one.")
        else:
            parts[place[0]][place[1]] = cell
    own = parts.pop("own")
    scores, ranks, damage = (
        {key: _number(key, cell) for key, cell in part.items()} for part in parts.values()
    )
    file = CharacterFile(
        format=FORMAT,
        name=own.get("name", ""),
        system=system.key,
        scores=scores,
        ranks=ranks,
        damage=damage,
        conditions=_conditions(own.get("conditions", "")),
        fate=pick(own.get("dead", "no"), _FATES, "Dead value", "Write yes or no."),
    )
    return replace(imported(file, system), player=_player(own.get("player", "")))


def _place(column: str, system: System) -> tuple[str, str] | None:
    found: Named | None = system.editable.get(column)
    if found:
        return "ranks" if found.key in system.skills else "scores", found.key
    if column in _OWN_COLUMNS:
        return "own", _OWN_COLUMNS[column]
    if column.endswith("lost") and (found := by_spelling(system.pools.values()).get(column[:-4])):
        return "damage", found.key
    return None


def _number(key: str, cell: str) -> int:
    if found := re.fullmatch(r"([-+]?\d{1,9})(?:[.,]0{1,2})?", fold(cell) if " " not in cell else ""):
        return int(found[1])
    raise Refusal(f"{quoted(cell)} under {key} is not a whole number. Correct it.")


def _player(cell: str) -> int | None:
    found = MENTION.fullmatch(cell) or re.fullmatch(r"([0-9]{17,19})", cell)
    if found and 0 < int(found[1]) < 2**63 and (cell[0] == "<" or not cell.endswith("000")):
        return int(found[1])
    if cell:
        raise Refusal(
            f"{quoted(cell)} is not a player, or is an id that the spreadsheet has rounded. "
            "Write their Discord id as <@id>, or leave the cell empty for an NPC."
        )
    return None


def _conditions(cell: str) -> tuple[Condition, ...]:
    if not cell.startswith("["):
        return tuple(Condition(name) for name in re.split("[,;]", cell) if name.strip())
    try:
        return msgspec.json.decode(cell, type=tuple[Condition, ...])
    except (msgspec.DecodeError, RecursionError):
        raise Refusal(
            "The conditions cannot be read. List their names with commas, or empty the cell."
        ) from None
