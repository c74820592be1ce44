import sys

import pytest

from tests.wire.process import Bot
from tests.wire.standin import Discord


@pytest.fixture(autouse=True, scope="module")
def needs_linux():
    if sys.platform != "linux":
        pytest.skip("drives a process with Linux's signals and limits")


@pytest.fixture
async def discord():
    async with Discord(servers=6) as standin:
        yield standin
    assert not standin.faults


@pytest.fixture
async def unstarted(discord, tmp_path):
    async with Bot(discord, tmp_path) as process:
        yield process
    process.check_log()


@pytest.fixture
async def bot(unstarted):
    await unstarted.start()
    return unstarted
