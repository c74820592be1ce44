"""The gateway: logins, sessions that can be resumed, and the replay of what a session missed."""

import secrets
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.limits import PRIVILEGED_INTENTS
from tests.wire import payloads
from tests.wire.waiting import until

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _INVALID_SESSION, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11


class Session:
    def __init__(self, socket):
        self.id, self.socket, self.sequence = secrets.token_hex(8), socket, 0
        self.recent = deque(maxlen=500)

    async def send(self, name, data):
        self.sequence += 1
        self.recent.append(packet := {"op": _DISPATCH, "t": name, "s": self.sequence, "d": data})
        if self.socket is not None:
            with suppress(ConnectionError):  # It is replayed, if the bot resumes.
                await self.socket.send_json(packet)


class Gateway:
    def __init__(self, servers, faults):
        self.url = ""
        self.servers = servers
        self.furnishing = {}  # Channels and roles beyond the least that a game needs.
        self.in_outage = set()  # Servers that are listed at login but never arrive.
        self.logins = self.resumes = 0
        self.held = False  # While set, connections are taken and left without a greeting.
        self.waiting = 0
        self.replay_extra = 0  # How many events a resume repeats that the bot has already had.
        self.refusal = None  # The code that closes the connection at a login.
        self._sessions, self._shards, self._faults = {}, 1, faults

    async def dispatch(self, server, name, data):
        if session := self._sessions.get((server >> 22) % self._shards):
            await session.send(name, data)

    async def drop(self, *, resumable=True):
        sessions = list(self._sessions.values())
        if not resumable:
            self._sessions.clear()
        for session in sessions:
            socket, session.socket = session.socket, None
            await socket.close(code=4000)

    async def connect(self, request):
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        self.waiting += 1
        await until(lambda: not self.held or request.transport is None, patience=None)
        self.waiting -= 1
        with suppress(ConnectionError):
            await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._receive(socket, frame.json())
        return socket

    async def _receive(self, socket, packet):
        if packet["op"] == _HEARTBEAT:
            await socket.send_json({"op": _HEARTBEAT_ACK})
        elif packet["op"] == _RESUME:
            await self._resume(socket, packet["d"])
        elif packet["op"] == _IDENTIFY and self.refusal:
            await socket.close(code=self.refusal)
        elif packet["op"] == _IDENTIFY:
            await self._identify(socket, packet["d"])

    async def _resume(self, socket, asked):
        session = next((each for each in self._sessions.values() if each.id == asked["session_id"]), None)
        if session is None:
            await socket.send_json({"op": _INVALID_SESSION, "d": False})
            return
        session.socket = socket
        for packet in list(session.recent):
            if packet["s"] > asked["seq"] - self.replay_extra:
                await socket.send_json(packet)
        await session.send("RESUMED", {})
        self.resumes += 1

    async def _identify(self, socket, asked):
        if asked["intents"] & PRIVILEGED_INTENTS:
            self._faults.append("the bot asks for a privileged intent")
        shard, self._shards = asked.get("shard", [0, 1])
        servers = [server for server in self.servers if (server >> 22) % self._shards == shard]
        session = Session(socket)
        ready = {
            "v": 10,
            "user": payloads.BOT.as_user(),
            "session_id": session.id,
            "shard": [shard, self._shards],
            "resume_gateway_url": self.url,
            "guilds": [{"id": str(server), "unavailable": True} for server in servers],
        }
        await session.send("READY", ready)
        for server in servers:
            if server not in self.in_outage:
                await session.send("GUILD_CREATE", payloads.guild(server, **self.furnishing))
        self._sessions[shard] = session
        self.logins += 1
