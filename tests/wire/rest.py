"""The REST API: answers to interactions, channel posts and start-up, with failures on demand."""

import asyncio
import json
import time
from dataclasses import dataclass, field
from email.utils import formatdate

from aiohttp import web

from tests import limits
from tests.wire import payloads
from tests.wire.payloads import EPHEMERAL, LOADING
from tests.wire.waiting import PATIENCE, until

DEADLINE = 3
_MESSAGE, _THINKING, _DEFERRED_UPDATE, _UPDATE, _SUGGESTIONS = 4, 5, 6, 7, 8


@dataclass(eq=False)
class Reply:
    """Everything the bot sent in answer to one interaction. Awaiting it waits for something to read."""

    event: dict
    sent: float = field(default_factory=time.monotonic)
    attempts: int = 0  # At the first response, whether or not they were taken.
    latency: float | None = None
    deferred: bool = False
    original: dict | None = None
    messages: list = field(default_factory=list)
    ever_public: str = ""  # Including what was later edited or deleted.
    choices: list = field(default_factory=list)
    files: list = field(default_factory=list)
    done: asyncio.Event = field(default_factory=asyncio.Event)

    def __await__(self):
        yield from asyncio.wait_for(self.done.wait(), PATIENCE).__await__()
        return self

    @property
    def text(self):
        return "\n".join(map(payloads.text_of, self.messages))

    @property
    def private(self):
        return bool(self.messages) and all(message["flags"] & EPHEMERAL for message in self.messages)


@dataclass
class Failure:
    route: str  # The path's first part: interactions, webhooks, channels, users...
    status: int | None  # None cuts the connection.
    times: float = float("inf")
    retry_after: float | None = None  # A 429 without one comes from Cloudflare, and is not retried.
    lands: bool = False  # The request takes effect all the same.
    code: int = 0
    method: str | None = None  # With none, any.
    stalls: bool = False  # No answer comes for as long as the bot waits.

    def catches(self, method, path):
        return self.times and self.route == path[0] and self.method in (None, method)

    async def response(self, request):
        if self.stalls:
            await until(lambda: request.transport is None)
        if self.status is None:
            request.transport.abort()
        response = _json(
            {"code": self.code, "message": "Failed", "retry_after": self.retry_after}, self.status or 500
        )
        if self.retry_after:
            response.headers["Via"] = "1.1 google"
        return response


def _json(body, status=200):
    # discord.py parses a body only when the content type has no charset.
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json")


def _error(status, code, text):
    return _json({"code": code, "message": text}, status)


class Rest:
    def __init__(self, gateway, faults):
        self.application = payloads.APPLICATION
        self.commands, self.replies, self.posts, self.failures = {}, {}, [], []
        self.registrations = 0
        self.install_types = ["0", "1"]  # What is ticked on the portal's Installation page.
        self.clock_ahead = 0  # Of this machine's, in seconds.
        self.login_limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        self._gateway, self._faults = gateway, faults

    async def handle(self, request):
        path = request.match_info["path"].split("/")
        try:
            body, files = await _body(request)
        except ConnectionError:  # The bot was killed in mid-request.
            return web.Response(status=400)
        self._faults += limits.of_request(request.method, request.match_info["path"], body)
        self._faults += limits.of_files(map(len, files))
        if path[0] in ("interactions", "webhooks"):
            if (reply := self.replies.get(path[2])) is None:
                return _error(404, 10062, "Unknown interaction")
            reply.files += files
            reply.attempts += path[0] == "interactions"
        elif path == ["gateway"]:
            date = formatdate(time.time() + self.clock_ahead, usegmt=True)
            return web.json_response({"url": self._gateway.url}, headers={"Date": date})
        elif request.headers.get("Authorization") != f"Bot {payloads.TOKEN}":
            return _error(401, 0, "401: Unauthorized")
        if failure := next((each for each in self.failures if each.catches(request.method, path)), None):
            failure.times -= 1
            if failure.lands:
                self._route(request.method, path, body)
            return await failure.response(request)
        return self._route(request.method, path, body)

    def _route(self, method, path, body):
        match method, path:
            case "POST", ["interactions", _, token, "callback"]:
                return self._first_response(self.replies[token], body["type"], body.get("data") or {})
            case _, ["webhooks", _, token, *_] if self.replies[token].latency is None:
                return _error(404, 10015, "Unknown Webhook")
            case "POST", ["webhooks", _, token]:
                reply = self.replies[token]
                # A follow-up to "thinking" takes the placeholder's place, and its audience.
                thinking = reply.original and reply.original["flags"] & LOADING
                return _json(self._show(reply, body, reply.original if thinking else None))
            case _, ["webhooks", _, token, "messages", "@original"]:
                return self._original(method, self.replies[token], body)
            case "PATCH", ["webhooks", _, token, "messages", key] if message := _among(
                self.replies[token], key
            ):
                return _json(self._show(self.replies[token], body, message))
            case "PATCH", ["channels", _, "messages", key]:
                for reply in self.replies.values():
                    if (message := _among(reply, key)) and not message["flags"] & EPHEMERAL:
                        return _json(self._show(reply, body, message))
                return _error(404, 10008, "Unknown Message")
            case "POST", ["channels", channel, "messages"]:
                self.posts.append(payloads.message(body, channel))
                return _json(self.posts[-1])
            case "GET", ["users", "@me"]:
                return _json(payloads.BOT.as_user())
            case "GET", ["oauth2", "applications", "@me"]:
                return _json(payloads.application(self.application, self.install_types))
            case "GET", ["gateway", "bot"]:
                return _json({"url": self._gateway.url, "shards": 1, "session_start_limit": self.login_limit})
            case "GET", ["applications", _, "commands"]:
                return _json(list(map(_without_defaults, self.commands.values())))
            case "PUT", ["applications", _, "commands"]:
                return self._register(body)
        self._faults.append(f"an unknown request: {method} {path}")
        return _error(404, 0, "404: Not Found")

    def _register(self, commands):
        if any(
            str(kind) not in self.install_types
            for each in commands
            for kind in each.get("integration_types") or ()
        ):
            return _error(400, 50035, "Invalid Form Body")
        self.registrations += 1
        given = {"description": "", "version": "1", "application_id": str(self.application)}
        self.commands = {each["name"]: given | each | {"id": str(payloads.snowflake())} for each in commands}
        return _json(list(self.commands.values()))

    def _first_response(self, reply, kind, data):
        if reply.latency is not None:
            return _error(400, 40060, "Interaction has already been acknowledged.")
        if (latency := time.monotonic() - reply.sent) > DEADLINE:
            return _error(404, 10062, "Unknown interaction")
        reply.latency, reply.deferred = latency, kind in (_THINKING, _DEFERRED_UPDATE)
        answer = {"interaction": {"id": reply.event["id"], "type": reply.event["type"]}}
        if kind in (_MESSAGE, _UPDATE):
            reply.original = self._show(reply, data, reply.event["message"] if kind == _UPDATE else None)
            answer["interaction"]["response_message_id"] = reply.original["id"]
            answer["resource"] = {"type": kind, "message": reply.original}
        elif kind == _THINKING:
            reply.original = _new_message(reply, {"flags": data.get("flags", 0) | LOADING})
        elif kind == _DEFERRED_UPDATE:
            reply.original = reply.event["message"]
        else:
            reply.choices = data["choices"] if kind == _SUGGESTIONS else []
            reply.done.set()
        return _json(answer)

    def _original(self, method, reply, body):
        if reply.original is None:
            return _error(404, 10008, "Unknown Message")
        if method == "DELETE":
            reply.messages = [message for message in reply.messages if message is not reply.original]
            reply.original = None
            return web.Response(status=204)
        return _json(self._show(reply, body, reply.original) if method == "PATCH" else reply.original)

    def _show(self, reply, body, edited):
        message = edited or _new_message(reply, body)
        if edited:
            message.update(body, attachments=[], flags=edited["flags"] & EPHEMERAL)
        if not any(message is known for known in reply.messages):
            reply.messages.append(message)
        if not message["flags"] & EPHEMERAL:
            reply.ever_public += payloads.text_of(message)
        reply.done.set()
        return message


async def _body(request):
    if request.content_type.startswith("multipart"):
        form = await request.post()
        files = [part.file.read() for part in form.values() if isinstance(part, web.FileField)]
        return json.loads(form["payload_json"]), files
    return await request.json() if request.body_exists else None, []


def _without_defaults(command):
    kept = {key: value for key, value in command.items() if value is not False and value != []}
    return kept | {key: list(map(_without_defaults, kept[key])) for key in kept.keys() & {"options"}}


def _among(reply, key):
    return next((message for message in reply.messages if message["id"] == key), None)


def _new_message(reply, body):
    event = reply.event
    origin = {key: event[key] for key in ("id", "type", "authorizing_integration_owners")}
    origin["user"] = event["member"]["user"]
    return payloads.message({**body, "interaction_metadata": origin}, event["channel_id"])
