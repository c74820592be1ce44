"""The command line."""

import asyncio
import io
import logging
import re
import sys
from dataclasses import replace

import discord

from bot.errors import HostError
from bot.host import config
from bot.host.serve import serve, until_signalled
from rules.errors import Refusal

_CTRL_V = "\x16"  # Windows' classic console passes the key itself to a hidden prompt.


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A game's names may not fit the console's code page.
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.INFO)
    logging.getLogger("discord").setLevel(logging.WARNING)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # The bot has no voice.
    try:
        if sys.argv[1:]:
            from bot.host import tools

            tools.run()
        else:
            _start()
    except (HostError, Refusal) as error:
        sys.exit(str(error))
    except (KeyboardInterrupt, EOFError):
        sys.exit("Stopped.")


def _start() -> None:
    chosen = config.load()
    if not chosen.token and sys.stdin and sys.stdin.isatty():
        chosen = replace(chosen, token=_ask_for_token())
    if not chosen.token:
        raise HostError("DISCORD_TOKEN is not set. Put your bot's token in .env, as .env.example shows.")
    _require_token_shape(chosen.token)
    asyncio.run(until_signalled(serve(chosen)))


def _ask_for_token() -> str:
    import getpass

    print("Get your bot's token at https://discord.com/developers/applications (Bot, Reset Token).")
    while _CTRL_V in (pasted := getpass.getpass("Paste it here (it will not show): ")):
        print("Ctrl-V does not paste at this prompt. Right-click in the window instead, then press Enter.")
    if token := pasted.strip().removeprefix("Bot "):
        _require_token_shape(token)
        if not input(f"Save it in {config.ENV_FILE.resolve()}? [Y/n] ").strip().lower().startswith("n"):
            config.save_token(token)
    return token


def _require_token_shape(token: str) -> None:
    if not re.fullmatch(r"[!-~]+", token):
        raise HostError("DISCORD_TOKEN has a space or an odd character in it. Copy it again from the portal.")
