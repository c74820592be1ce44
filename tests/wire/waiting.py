"""Waiting for something to happen, in place of sleeping for a guessed time."""

import asyncio
import inspect

# Only a failing test waits this long, so it can be generous to a busy machine.
PATIENCE = 60


async def until(condition, patience=PATIENCE):
    async with asyncio.timeout(patience):
        while True:
            found = condition()
            if found := await found if inspect.isawaitable(found) else found:
                return found
            await asyncio.sleep(0.01)
