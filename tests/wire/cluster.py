"""A PostgreSQL server of a test's own, which it may restart without disturbing other tests."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import asynccontextmanager


class Cluster:
    def __init__(self, folder, owner):
        self._folder, self._owner = folder, owner
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"postgresql://tablekeeper@127.0.0.1:{self._port}/postgres"

    async def create(self):
        await self._run("initdb", "--no-sync", "--auth=trust", "--username=tablekeeper", "--encoding=UTF8")

    async def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder}"
        await self._run("pg_ctl", "start", "--log=log", f"--options={options}")

    async def stop(self, mode, check=True):
        await self._run("pg_ctl", "stop", f"--mode={mode}", check=check)

    async def _run(self, *command, check=True):
        command = [*command, "--pgdata=data"]
        where = {"cwd": self._folder, "user": self._owner}
        await asyncio.to_thread(subprocess.run, command, check=check, stdout=subprocess.DEVNULL, **where)


@asynccontextmanager
async def own_cluster():
    owner = "postgres" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)
        cluster = Cluster(folder, owner)
        await cluster.create()
        try:
            await cluster.start()
            yield cluster
        finally:
            await cluster.stop("immediate", check=False)
