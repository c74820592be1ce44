"""What the command line does besides running the bot, which is spared the memory for all this."""

import argparse
import asyncio
import logging
import sqlite3
from contextlib import AsyncExitStack
from pathlib import Path

from bot.cards.odds import spread
from bot.cards.roll_text import percent
from bot.errors import HostError
from bot.host import config
from bot.host.client import fair_die
from bot.host.serve import until_signalled
from bot.store.database import PATIENCE, DatabaseFailed, Unavailable
from bot.store.engines import copying, open_database, pg_dump, require_postgres, sqlite_files, sqlite_path
from bot.store.engines.sqlite import snapshot
from rules.dice import TooCostly
from rules.documents import LARGEST_FILE, decode
from rules.files.game_file import load_game
from rules.games.checks import CheckKind
from rules.games.system import Skill, Stat, System
from rules.rolls import rolling
from rules.rolls.odds import check_odds
from rules.rolls.request import Request
from rules.sheets import choosing
from rules.sheets.character import Character, state_names

_COPY_PATIENCE = 600  # One statement may count a whole table.


def run() -> None:
    parser = argparse.ArgumentParser(
        "tablekeeper",
        description="A Discord bot for small role-playing games. With no command, starts the bot.",
    )
    commands = parser.add_subparsers(title="commands", required=True)

    command = commands.add_parser("demo", help="open a practice table in the browser; needs no token")
    command.add_argument("--no-browser", action="store_true", help="only print the address")
    command.set_defaults(action=_demo)

    command = commands.add_parser("backup", help="copy the database to a new file, even while the bot runs")
    command.add_argument("file", metavar="FILE", type=Path)
    command.set_defaults(action=lambda given: back_up(config.load().database_url, given.file))

    command = commands.add_parser(
        "restore", help="put a backup in the database's place, and keep what was there"
    )
    command.add_argument("file", metavar="FILE", type=Path)
    command.add_argument(
        "--force", action="store_true", help="on PostgreSQL: the bot that seems to run has crashed"
    )
    command.set_defaults(
        action=lambda given: asyncio.run(restore(config.load().database_url, given.file, force=given.force))
    )

    command = commands.add_parser("copy", help="move everything from SQLite to an empty PostgreSQL database")
    command.add_argument("source", metavar="FROM", help="an SQLite file, or sqlite:///path")
    command.add_argument("target", metavar="TO", help="postgresql://user@host/name")
    command.set_defaults(action=lambda given: asyncio.run(copy(given.source, given.target)))

    system = commands.add_parser("system", help="work with game files").add_subparsers(required=True)
    command = system.add_parser("check", help="check a game file, and print a sample character and its odds")
    command.add_argument("file", metavar="FILE", type=Path)
    command.set_defaults(action=lambda given: print(check_system(given.file)))

    arguments = parser.parse_args()
    arguments.action(arguments)


def _demo(arguments: argparse.Namespace) -> None:
    # Importing simcord makes a client with no intents, which discord.py would warn the user about.
    logging.getLogger("discord.state").setLevel(logging.ERROR)
    try:
        from bot.host.practice import open_practice_table
    except ModuleNotFoundError:
        raise HostError(
            'The practice table needs simcord. Use ./run demo, or pip install ".[demo]".'
        ) from None
    asyncio.run(until_signalled(open_practice_table(browser=not arguments.no_browser)))


def back_up(url: str, file: Path) -> None:
    if file.exists():
        raise HostError(f"{file} already exists. Give a new name, so that no backup is overwritten.")
    try:
        if path := sqlite_path(url):
            sqlite_files.require_recent_sqlite()
            sqlite_files.set_aside_stale_log(_existing(path))
            sqlite_files.back_up(path, file)
        else:
            require_postgres(url)
            pg_dump.back_up(url, file)
    except (OSError, sqlite3.Error) as error:
        raise HostError(f"No backup was made: {error}. Check the folder and the disk.") from None
    print(f"Backed up to {file}")


async def restore(url: str, file: Path, *, force: bool = False) -> None:
    if not file.is_file():
        raise HostError(f"There is no file {file}, so nothing was changed. Check the path.")
    try:
        with file.open("rb") as opened:
            start = opened.read(6)
        if path := sqlite_path(url):
            if start.startswith(b"PGDMP"):
                raise HostError(
                    f"{file} is a backup of PostgreSQL. Point DATABASE_URL at a PostgreSQL database."
                )
            sqlite_files.require_recent_sqlite()
            kept = await sqlite_files.restore(path, file.resolve())
        elif start == b"SQLite":
            raise HostError(f"{file} is a backup of SQLite. To move it to PostgreSQL, use tablekeeper copy.")
        else:
            kept = await _restore_postgres(url, file, force=force)
    except (OSError, sqlite3.Error, Unavailable) as error:
        raise HostError(
            f"The restore did not finish: {error}. Check the path, its owner and the disk."
        ) from None
    print(f"Restored {file}" + (f". What it replaced is at {kept}" if kept else ""))


async def _restore_postgres(url: str, file: Path, *, force: bool) -> Path | None:
    require_postgres(url)
    from bot.store.engines import pg_restore
    from bot.store.engines.postgres import Postgres

    database = await Postgres.connect(url, PATIENCE)
    try:
        return await pg_restore.restore(database, url, file.resolve(), force=force)
    finally:
        await database.close()


async def copy(source: str, target: str) -> None:
    path = sqlite_path(source if "://" in source else f"sqlite:///{source}")
    if path is None:
        raise HostError(
            "FROM should be an SQLite file. To copy a PostgreSQL database, use tablekeeper backup."
        )
    require_postgres(target)
    try:
        async with AsyncExitStack() as exits:
            copied = snapshot(_existing(path), pg_dump.folder_for_copies(), _COPY_PATIENCE)
            old = await exits.enter_async_context(copied)
            new = await open_database(target, patience=_COPY_PATIENCE)
            exits.push_async_callback(new.close)
            rows = await copying.copy(
                old, new, lambda table, done, total: print(f"{table}: {done:,} of {total:,}")
            )
    except (OSError, sqlite3.Error, DatabaseFailed) as error:
        raise HostError(f"The copy did not finish: {error}. The original is unchanged; try again.") from None
    print(f"Copied and verified {rows:,} rows into {new.location}. Point DATABASE_URL there.")


def check_system(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            data = opened.read(LARGEST_FILE + 1)
    except OSError as error:
        raise HostError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    if len(data) > LARGEST_FILE:
        raise HostError(f"{file} is over 1 MB, so it is not a game file. Check the path.")
    system = load_game(decode(data))
    sample = choosing.rolled("Sample", system, "standard", fair_die)
    values = sample.values
    picks = [" ".join(choosing.in_words(one, system)) for one in sample.sheet.choices if one.option]
    described = ", ".join(filter(None, [*picks, state_names(sample)]))
    lines = [f"{system} ({system.key}) is a valid game.", "", f"A sample character: {described}".rstrip()]
    lines += [
        f"  {value}: {values.value(value.key) + values.of(getattr(value, 'base', None))}"
        for value in dict.fromkeys(system.values.values())
    ]
    for kind in system.checks.values():
        lines += ["", *odds] if len(odds := _odds(sample, kind)) > 1 else []
    return "\n".join(lines)


def _odds(sample: Character, kind: CheckKind) -> list[str]:
    default = kind.difficulties.default if "difficulty" in kind.inputs else None
    lines = [f"Odds of the {kind} check" + (":" if default is None else f" at difficulty {default}:")]
    traits = _rolled_with(sample.system, kind)
    is_the_same_for_all = kind.inputs.isdisjoint(("score", "rank"))
    for trait in traits[:1] if is_the_same_for_all else traits:
        name = "Any roll" if is_the_same_for_all else trait
        try:
            found = check_odds(rolling.prepare(sample, Request(trait.key, None, kind.key)))
            chances = ", ".join(f"{one.name} {percent(each)}" for one, each in found.outcomes.items())
            lines.append(f"  {name}: {chances or spread(found.totals)}")
        except TooCostly:
            lines.append(f"  {name}: too many dice to work out")
    return lines


def _rolled_with(system: System, kind: CheckKind) -> list[Stat | Skill]:
    """What the file has this check for. If it says nothing, that is anything with no check of its own."""
    traits = dict.fromkeys(system.traits.values())
    keys = {
        key for side in (system.attack, system.defence) if side.check == kind.key for key in side.abilities
    }
    meant = [one for one in traits if one.check == kind.key or one.key in keys]
    if meant and kind.key != next(iter(system.checks)):
        return meant
    return [one for one in traits if not one.check or one in meant]


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise HostError(f"There is no database at {path}. Check the path, or DATABASE_URL.")
    return path
