"""The host's settings, from the environment or a .env file."""

import io
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dotenv.parser import parse_stream

from bot.errors import HostError
from rules.documents import decode
from rules.names import near

ENV_FILE = Path(".env")
_KEYS = ("DISCORD_TOKEN", "DATABASE_URL", "SHARD_COUNT", "SHARD_IDS", "HEALTH_PORT", "HEALTH_HOST")


@dataclass(frozen=True)
class Config:
    token: str = field(repr=False)
    database_url: str = field(repr=False)
    shard_count: int | None
    shard_ids: tuple[int, ...] | None
    health_port: int | None
    health_host: str


def load(environment: Mapping[str, str] = os.environ, file: Path = ENV_FILE) -> Config:
    values = _read(file) | {key: value for key in _KEYS if (value := _bare(environment.get(key, "")))}
    shard_count = _number(values, "SHARD_COUNT", 100_000)
    return Config(
        token=values.get("DISCORD_TOKEN", "").removeprefix("Bot "),
        database_url=values.get("DATABASE_URL") or _default_database(),
        shard_count=shard_count,
        shard_ids=_shard_ids(values["SHARD_IDS"], shard_count) if "SHARD_IDS" in values else None,
        health_port=_number(values, "HEALTH_PORT", 65_535),
        health_host=values.get("HEALTH_HOST", "127.0.0.1"),
    )


def _default_database() -> str:
    import platformdirs

    return f"sqlite:///{platformdirs.user_data_path('tablekeeper', appauthor=False) / 'tablekeeper.db'}"


def save_token(token: str, file: Path = ENV_FILE) -> None:
    kept = [
        line
        for line in _text(file).splitlines()
        if not re.match(r"\s*(export\s+)?discord_token\b", line, re.I)
    ]
    try:
        file.touch(mode=0o600)
        file.chmod(0o600)
        file.write_text("\n".join([*kept, f"DISCORD_TOKEN={token}", ""]), "utf-8")
    except OSError as error:
        raise HostError(f"Cannot write {file}: {error.strerror}. Set DISCORD_TOKEN by hand.") from None


def _bare(value: str) -> str:
    """Word processors curl quotes, and `docker run --env-file` and Windows' `set` pass them on."""
    return value.strip().strip("\"'“”‘’")


def _text(file: Path) -> str:
    try:
        data = file.read_bytes() if file.is_file() else b""
        return data.decode() if data.isascii() else decode(data)  # The decoder would take 3 MB for good.
    except OSError as error:
        raise HostError(f"Cannot read {file}: {error.strerror}. Check its owner and permissions.") from None


def _read(file: Path) -> dict[str, str]:
    if not file.exists() and file.with_name(f"{file.name}.txt").exists():
        raise HostError(f"The settings were saved as {file}.txt, as Notepad does. Rename it to {file.name}.")
    values: dict[str, str] = {}
    # A setting that is skipped would start the bot on an empty database, which looks like lost data.
    for entry in parse_stream(io.StringIO(_text(file), newline=None)):
        text = entry.original.string
        line = entry.original.line + text[: len(text) - len(text.lstrip())].count("\n")
        if entry.error or (entry.key and entry.value is None):
            raise HostError(f"Line {line} of {file} cannot be read. Write it as NAME=value.")
        key, value = (entry.key or "").upper(), _bare(entry.value or "")
        if key in _KEYS and re.search(r"[\x00-\x1f]", value):  # As "C:\new" becomes, in double quotes.
            raise HostError(
                f"Line {line} of {file} has a backslash or a line break in quotes. Drop the quotes."
            )
        if key in _KEYS and value:
            if values.setdefault(key, value) != value:
                raise HostError(f"Line {line} of {file} sets {key} a second time. Keep one.")
        elif key not in _KEYS and (meant := near(key, _KEYS, 0.85)):
            raise HostError(
                f"Line {line} of {file} sets {key}, which is not a setting. Did you mean {meant[0]}?"
            )
    return values


def _number(values: Mapping[str, str], key: str, highest: int) -> int | None:
    if key in values and not (re.fullmatch(r"[0-9]{1,6}", values[key]) and 1 <= int(values[key]) <= highest):
        raise HostError(f"{key} should be a whole number from 1 to {highest}.")
    return int(values[key]) if key in values else None


def _shard_ids(text: str, count: int | None) -> tuple[int, ...]:
    if count is None:
        raise HostError("SHARD_IDS needs SHARD_COUNT, the number of shards across all processes.")
    ids: set[int] = set()
    for part in re.split(r"[,;\s]+", text.strip(",; ")):
        found = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", part)
        if not found or not int(found[1]) <= int(found[2] or found[1]) < count:
            raise HostError(f"SHARD_IDS should list numbers from 0 to {count - 1}, as in 0,1 or 0-3.")
        ids.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return tuple(sorted(ids))
