"""Chooses what happens next, preferring whatever has been reached least."""

import re
from collections import Counter, defaultdict
from random import Random

import discord
from discord import AppCommandOptionType as Type
from discord import app_commands
from simcord import ResponseMessage

from bot.interactions.traffic import MOST_COMMANDS, MOST_HEAVY
from bot.rights import Right
from bot.store.listing import PAGE
from tests.monkey import handlers
from tests.monkey.cast import Cast
from tests.monkey.hands import Hands
from tests.monkey.scenes import Scenes
from tests.monkey.secrecy import Secrets
from tests.monkey.values import SUITED, Values

DAY = 24 * 60 * 60
_CROWDED_AFTER = 1000  # Steps. Pages need crowds, but crowds are slow and thin out everything else.
_WHO_TRIES = {  # By the right that a handler names.
    None: {"manager": 1.5, "referee": 3, "player": 6},
    Right.WOUND_SOMEONE: {"manager": 3, "referee": 6, "player": 1},
    Right.REFEREE: {"manager": 3, "referee": 6, "player": 0.4},
    Right.SERVER_REFEREE: {"manager": 8, "referee": 0.6, "player": 0.4},
    Right.MANAGER: {"manager": 8, "referee": 0.6, "player": 0.4},
}


class Monkey:
    def __init__(self, table, game, seed, caplog, clock):
        self.table, self.game, self.seed, self._clock = table, game, seed, clock
        self.random, self.tally = Random(f"{seed} {game.key}"), handlers.Tally()
        self.cast = Cast(table)
        self.secrets = Secrets(self.random, self.cast)
        self.hands = Hands(table, self.cast, self.secrets, caplog)
        self.values = Values(self.random, game, self.cast, self.secrets)
        self.scenes = Scenes(self)
        self.handlers = handlers.discover(table.env.bot)
        self._controls = defaultdict(list)  # Every one ever shown, with its card, by its handler.
        self._leads = defaultdict(dict)  # The controls that each handler has been seen to show.
        self._since_restart, self._refusals, self._binged = Counter(), Counter(), set()

    async def play(self, steps):
        try:
            if not self.hands.steps:
                await self.cast.arrive()
                await self.scenes.opening()
            while len(self.hands.steps) < steps:
                await self._move()
        except Exception as failure:
            story = (f"{number}. {step}" for number, step in enumerate(self.hands.steps, 1))
            again = f"MONKEY_SEED={self.seed} MONKEY_STEPS={len(self.hands.steps)}"
            failure.add_note(
                "\n".join([*story, f"To repeat: {again} ./run test tests/monkey -k {self.game.key}"])
            )
            raise

    @property
    def reached(self):
        """How often each handler has run to an answer that is not a refusal."""
        counts = Counter(name for step in self.hands.steps if step.reached for name in step.ran)
        return {name: counts[name] for name in self.handlers}

    def learn(self, step):
        self.tally.count(step.ran, reached=step.reached)
        for one in step.chain:
            self._since_restart[
                step.who.id, one.handler in self.handlers and self.handlers[one.handler].how.heavy
            ] += 1
        for shown in step.shown:
            self.values.read(shown)
            for control in shown.controls if shown.message else ():
                name = handlers.of_control(control)
                # The client itself takes some presses. One that nothing takes will never be reached.
                self.handlers.setdefault(name, handlers.Handler())
                self._controls[name].append((shown, control))
                self._leads[step.handler][name] = True
        self._clock.now += 1
        return step

    async def _move(self):
        luck = self.random.random()
        if luck < 0.004:
            self._clock.now += self.random.choice([60, DAY + 60])
            await self._restart()
        elif luck < 0.017:
            await self.scenes.regroup()
        elif luck < 0.045:
            await self.random.choice(self.scenes.plantings)()
        else:
            await self._keep_within_rations()
            name = self._weighted({name: self._weight(name) for name in self.handlers})
            step = await (self._press(name) if name in self._controls else self._command(name))
            if step in self.hands.forms and self.random.random() < 0.85:
                await self._fill(step)
        if self.hands.forms and self.random.random() < 0.05:  # One that has stood open for a while.
            await self._fill(self.random.choice(list(self.hands.forms)))

    def _weight(self, name):
        need = self.tally.need(name) + sum(map(self.tally.need, self._leads[name])) / 6
        if self.handlers[name].command:
            last = self.hands.steps[-1]
            return need * (20 if last.handler == name and not last.reached else 1)  # People try again.
        if name not in self._controls:
            return 0
        card, _ = self._controls[name][-1]
        if card.step in self.hands.steps[-2:]:
            return need * 30
        return need * (0.2 if card.is_stale or self._refusals[name, card] > 1 else 2)

    async def _restart(self):
        self._since_restart.clear()
        self.learn(await self.hands.wait_for("The bot restarts.", self.table.restart()))

    async def _keep_within_rations(self):
        """The bot rations by the real clock, which would make a run depend on the machine's speed."""
        if any(
            used > (MOST_HEAVY if heavy else MOST_COMMANDS) - 5
            for (_, heavy), used in self._since_restart.items()
        ):
            await self._restart()

    def _weighted(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _try(self, tried, about, chances):
        """One of `chances`, leaning to those that have worked for this before."""
        choice = self._weighted(
            {one: odds * self.tally.promise((about, one)) ** 2 for one, odds in chances.items()}
        )
        tried.append((about, choice))
        return choice

    def _done(self, step, tried):
        self.tally.count(tried, reached=step.reached)
        return self.learn(step)

    def _person(self, name, tried, channel=None, poster=None):
        cast, pick = self.cast, self.random.choice
        chances = _WHO_TRIES.get(self.handlers[name].how.right, _WHO_TRIES[None])
        role = self._try(tried, name, chances | {"anyone": 1} | ({"poster": 6} if poster else {}))
        if role == "player":
            who = pick([one for one in cast.players if one.channel is channel] or cast.players)
        elif role == "manager":
            who = cast.manager.at(pick([cast.hall, cast.north, cast.north, cast.south]))
        elif role == "anyone":
            who = pick([*cast.members, cast.outsider]).at(pick(cast.channels))
        else:
            who = poster if role == "poster" else cast.referee
        return who.at(channel) if channel else who

    async def _command(self, name):
        command, tried = self.handlers[name].command, []
        who = self._person(name, tried)
        if isinstance(command, app_commands.ContextMenu):
            return self._done(await self.hands.context_menu(who, command, self._menu_target(command)), tried)
        if self.random.random() < 0.03:
            who = self.cast.stranger
        elif self.random.random() < 0.15 and command.qualified_name in who.member.user.available_commands():
            who = who.at(None)
        options = await self._options(command, who, tried)
        step = self._done(await self.hands.command(who, command.qualified_name, options), tried)
        if step.reached and len(self.hands.steps) > _CROWDED_AFTER and name not in self._binged:
            await self._binge(command, step)
        return step

    def _menu_target(self, menu):
        if menu.type is discord.AppCommandType.user:
            return self.random.choice([*self.cast.players, *self.cast.members]).member
        public = [one for step in self.hands.steps for one in step.shown if one.message and not one.reader]
        return ResponseMessage(self.table.env, self.random.choice(public).message)

    async def _options(self, command, who, tried):
        options, is_referee = {}, self.cast.referees(who.id, self.cast.table_at(who.channel))
        # Who it is about comes first, since the other options' suggestions depend on that.
        for option in sorted(command.parameters, key=lambda one: not _names_someone(one)):
            about = (handlers.of_command(command), option.display_name)
            chances = {"given": (9 if is_referee else 0.7) if _names_someone(option) else 1.5, "left out": 3}
            if not option.required and self._try(tried, (about, is_referee), chances) == "left out":
                continue
            if option.type is Type.attachment:
                endings = self.values.file_endings(who) or ["txt"]
                chances = {one: 20 if one in option.description.lower() else 1 for one in endings}
                value = self.values.file(who, self._try(tried, about, chances))
            elif option.type is not Type.string or option.choices:
                value = self.values.of_type(option, who)
            else:
                value = await self._option_text(command, option, who, options, tried)
            options[option.display_name] = value
        return options

    async def _option_text(self, command, option, who, filled, tried):
        about, longest = (handlers.of_command(command), option.display_name), option.max_value or 6000
        kinds = self._kinds(option.display_name)
        kind = self._try(tried, about, kinds | ({"suggested": 25} if option.autocomplete else {}))
        if kind == "suggested":
            kind = self._weighted(kinds)
            begun = self.values.text(kind, who, option.description, longest)[
                : self.random.choice([0, 0, 0, 2, 99])
            ]
            step = self.learn(await self.hands.suggestions(who, command, option, begun, filled))
            if offered := [one["value"] for one in step.shown[-1].payload["choices"]]:
                ranges = [one for one in offered if re.search(r"\d-\d", one)]
                self.values.batches += [one for one in ranges if not self.secrets.within(one)]
                return self.random.choice(offered)
        text = self.values.text(kind, who, option.description, longest)
        return text[:longest].strip().ljust(option.min_value or 1, "x")

    def _kinds(self, name):
        suited = SUITED.get(name, ())
        kinds = dict.fromkeys((*self.values.kinds, "npc"), 0.02 if suited else 0.3)
        return (
            kinds
            | {"example": 0.5, "recent name": 0.5, "bad": 0.8}
            | {one: 10 / len(suited) for one in suited}
        )

    async def _binge(self, command, step):
        """Makes more than a page of whatever a command makes: one person does, and then a crowd."""
        names = [
            one.display_name for one in command.parameters if "new name" in SUITED.get(one.display_name, ())
        ]
        files = {name: value[0] for name, value in step.given.items() if isinstance(value, tuple)}
        numbers = [one for one in command.parameters if one.type is Type.integer]
        how, cast = self.handlers[step.handler].how, self.cast
        if not (names or files) or not (how.writes or how.heavy) or step in self.hands.forms:
            return
        self._binged.add(step.handler)

        async def again(who):
            await self._keep_within_rations()
            options = step.given | {name: self.values.name() for name in names}
            options |= {one.display_name: self.values.of_type(one, who, largest=True) for one in numbers}
            options |= {
                name: self.values.file(step.who, _ending(file), renamed=True) for name, file in files.items()
            }
            return self.learn(await self.hands.command(who, command.qualified_name, options)).reached

        # A limit is for one table, so a referee who meets it goes on elsewhere.
        places = [step.who, *[cast.manager.at(cast.south)] * (how.right is Right.REFEREE)]
        for _ in range(PAGE + 2):
            if places and not await again(places[0]):
                del places[0]
        if how.right is Right.MEMBER and step.who in cast.players:
            for guest in cast.grow(PAGE + 2):
                await again(guest.at(step.who.channel))
        self.tally.start_over()  # The commands that list things now have more to show.

    async def _press(self, name):
        shown, tried = self._controls[name], []
        newest = [one for one in shown[-10:] if one[0].step is shown[-1][0].step]
        card, control = self.random.choice(newest if self.random.random() < 0.75 else shown[-30:])
        channel = next((one for one in self.cast.channels if one.id == card.message.channel_id), None)
        if card.message.id not in self.table.env.backend.messages[card.message.channel_id]:
            return self._forget(name, card)
        if card.reader and channel:
            who = self.cast.by_id(card.reader).at(channel)
        elif channel:
            who = self._person(name, tried, channel, card.step.who)
        else:
            who = card.step.who
        picks = self._picks(control) if "options" in control else None
        step = self._done(await self.hands.press(who, card, control, picks), tried)
        self._refusals[name, card] += not step.reached
        if self.random.random() < 0.06:  # A double tap.
            self.learn(await self.hands.press(who, card, control, picks))
        return step

    def _forget(self, name, card):
        self._controls[name] = [one for one in self._controls[name] if one[0] is not card]
        if not self._controls[name]:
            del self._controls[name]

    def _picks(self, menu):
        fewest, most = max(1, menu.get("min_values", 1)), menu.get("max_values", 1)
        count = self.random.choice([fewest, self.random.randint(fewest, most)])
        return self.random.sample(menu["options"], count)

    async def _fill(self, opener):
        form, fields, tried = self.hands.forms[opener].modal, {}, []
        for field in (part["component"] for part in form["components"] if "component" in part):
            name, about = field["custom_id"], (handlers.of_control(form), field["custom_id"])
            if (
                not field.get("required", True)
                and self._try(tried, about, {"given": 1, "left out": 1}) == "left out"
            ):
                continue
            if "options" in field:
                fields[name] = [one["value"] for one in self._picks(field)]
            elif field.get("value") and self.random.random() < 0.3:
                fields[name] = field["value"]
            else:
                kind, longest = self._try(tried, about, self._kinds(name)), field.get("max_length", 4000)
                fields[name] = self.values.text(kind, opener.who, field.get("placeholder", ""), longest)[
                    :longest
                ]
        return self._done(await self.hands.fill(opener, fields), tried)


def _names_someone(option):
    return "npc" in SUITED.get(option.display_name, ())


def _ending(file_name):
    return file_name.rpartition(".")[2]
