"""The few things that are not left to chance: setting the tables, and planting the secrets."""

from bot.cards.attacks import WITH_A_BONUS
from bot.store.listing import PAGE
from rules.messages import ENGLISH, say, speaking
from tests.monkey.secrecy import HANDS_OVER, REVEALS, REVEALS_A_CLOCK, USES_AN_NPC, Npc
from tests.monkey.steps import Fault

_LONG = 400  # In steps.


def _a_miss_costs_the_margin(game):
    outcomes = game.checks[game.attack.check].outcomes if game.attack.check else ()
    return any(step.speaks_of("margin") for one in outcomes if not one.success for step in one.steps)


class Scenes:
    def __init__(self, monkey):
        self._monkey, self._random, self._cast = monkey, monkey.random, monkey.cast
        self._game, self._secrets, self._values = monkey.game, monkey.secrets, monkey.values
        self._insist = False
        self.plantings = [self.npc, self.rename, self.list, self.clock, self.note, self.roll, self.follower]

    @property
    def _mook(self):
        """A small defence is asked about where attacks have none to beat."""
        return f"club (d6), net (d4), defence {2 if self._game.reads_defence else 4}"

    async def opening(self):
        """A refusal here would leave the run with nothing to find, so it is a fault."""
        cast, self._insist = self._cast, True
        await self._do(cast.manager, "settings", system=self._game.key, language=self._monkey.language)
        await self.set_tables()
        for player in cast.players:
            await self.newcomer(player)
        await self._do(cast.stranger, "help")  # It has more to press on a server that is still new.
        await self._do(cast.referee, "npc create", name="Mook", count=3, scores=self._mook)
        await self.npc(cast.north)
        await self.npc(self._random.choice([cast.hall, cast.south]))
        await self.list()
        await self.clock()
        await self.roll(cast.players[1])
        await self.roll(cast.referee)
        await self.note(cast.north)
        await self._do(cast.referee, "initiative start", target="party, Mook 1-3")
        self._insist = False

    async def regroup(self):
        """Left to itself, play runs down: tables close, characters die and fights end."""
        cast, referee = self._cast, self._cast.referee
        await self.set_tables()
        for player in cast.players:
            if cast.settings.approval or not (await self._do(player, "check", ability=self._trait())).reached:
                await self.newcomer(player)
        if not (await self._do(referee, "initiative show")).reached:
            name = self._values.name()
            line = self._random.choice(["club (d6)", self._mook, "claws (d8), defence 8"])
            await self._do(referee, "npc create", name=name, count=3, scores=line)
            await self._do(referee, "initiative start", target=f"party, {name} 1-3")
        await self._do(referee, "item add", item="9 marbles, rope", character="party", insist=False)
        await self._do(self._random.choice(cast.players), "party")
        if self._game.has_second_chances:  # So many rolls on one card that their buttons become a menu.
            name = self._values.name()
            await self._do(referee, "npc create", name=name, count=9, scores="club (d6)")
            await self._do(referee, "attack", character=f"{name} 1-9", target=cast.players[0].mention)
        for option in (one for one in self._game.options.values() if one.ally):  # Its card has a button.
            await self._do(cast.players[0], "check", ability=f"{self._trait()}, {option}")
        await self._do(referee, "call", ability=self._trait(), blind=self._random.random() < 0.3)
        if len(self._monkey.hands.steps) > _LONG:
            await self.rare_cards()

    async def rare_cards(self):
        """Those that chance alone seldom brings, even in a long run."""
        player, referee = self._cast.players[0], self._cast.referee
        if self._game.budget and self._game.skills:
            await self._do(player, "roll character", name=self._values.name(), system=self._game.key)
            await self._do(player, "character train", skill=next(iter(self._game.skills)))
        if self._game.defence.abilities:
            await self.defence_with_a_bonus(player)
        if not self._monkey.tally.reached["[lists]"]:
            for number in range(PAGE + 1):
                await self._monkey.keep_within_rations()
                await self._do(referee, "list save", name=f"Rumours {number}", entries="wolves; war")
        for number in range(9):
            await self._do(referee, "clock", name=f"Tide {number}", change="2/6")
        await self._do(player, "party")
        for _ in range(4):
            await self._do(
                referee, "check", ability=f"{self._trait()} -9", character=player.mention, secret=True
            )
        await self._do(referee, "list show")

    async def defence_with_a_bonus(self, player):
        """It is one choice of many, on a menu that goes when any other is made."""
        monkey, referee, name = self._monkey, self._cast.referee, self._values.name()
        await self._do(referee, "npc create", name=name, scores="club (d6)")
        card = (await self._do(referee, "attack", character=name, target=player.mention)).shown[0]
        for menu in card.controls:
            if picks := [one for one in menu.get("options", ()) if one["value"] == WITH_A_BONUS]:
                step = monkey.learn(await monkey.hands.press(player, card, menu, picks))
                if step in monkey.hands.forms:
                    await monkey.fill(step)

    async def set_tables(self):
        """Also dismisses whoever has been made a referee, since no secret can be kept from them."""
        cast = self._cast
        for channel, referee in ((cast.north, cast.referee), (cast.south, cast.manager)):
            named = getattr(cast.settings.tables.get(channel.id), "referee", None)
            if named != referee.id or cast.settings.is_shared(channel.id):
                await self._do(
                    cast.manager.at(channel), "table open", referee=referee.member, system=self._game.key
                )
        for channel in (cast.hall, cast.thread):
            if channel.id in cast.settings.tables:
                await self._do(cast.manager.at(channel), "table close")
        for who in (*(one.member for one in cast.members), *cast.roles):
            if who.id in (*cast.settings.referee_members, *cast.settings.referee_roles):
                await self._do(cast.manager, "referee remove", who=who)

    async def newcomer(self, player):
        name = self._values.name()
        await self._do(player, "roll character", name=name, system=self._game.key)
        if self._random.random() < 0.7:  # Otherwise they can still be rerolled and arranged.
            arms = "spear (d8), knife (d6), mail (armour 1), coat (armour 1, stowed)"
            await self._do(player, "item add", item=arms, insist=False)
            await self._do(
                player, "item add", item="kit (heals d6, 9 uses), bomb (d6, blast, 3 uses)", insist=False
            )
        if self._cast.settings.approval:
            await self._do(self._cast.referee_at(player.channel), "sheet", character=name)
            await self._do(self._cast.manager, "settings", approval=False)

    async def npc(self, channel=None, lent_to=None):
        secrets, game = self._secrets, self._game
        referee, tables = self._referee(channel)
        npc = Npc(secrets.word("a hidden NPC's name", tables=tables, told_by=USES_AN_NPC), tables)
        secrets.npcs.append(npc)
        gear = secrets.word("an NPC's gear", tables=tables, told_by=HANDS_OVER | {"/attack"})
        sting = secrets.word(
            "the note on an NPC's weapon", tables=tables, told_by=HANDS_OVER, aliases=["claws"]
        )
        line = [
            f"{gear} (armour 1)",
            f"claws (d6, {sting})",
            "({})".format(secrets.word("an NPC's note", tables=tables, is_note=True)),
        ]
        numbers = {
            "defence": "defence",
        }
        numbers |= {"score": self._random.choice([*game.abilities.values()]).name} if game.abilities else {}
        numbers |= {"points": "HP"} if game.pools and game.main_pool.key not in game.abilities else {}
        if _a_miss_costs_the_margin(game):  # Its card says that this shows how hard the foe is to hit.
            numbers = {"score": numbers["score"]}
        for what in self._random.sample(list(numbers), min(2, len(numbers))):
            line.append(f"{numbers[what]} {secrets.number(f'the {what} of an NPC', tables=tables)}")
        await self._do(referee, "npc create", name=npc.name, scores=", ".join(line))
        counter = secrets.word("an NPC's counter", tables=tables, told_by={"/track"})
        count = secrets.number("the count on an NPC's counter", tables=tables)
        await self._do(referee, "track", name=counter, change=str(count), target=npc.name)
        if lent_to:
            secrets.notice_follower(npc)
            await self._do(referee, "character lend", character=npc.name, to=lent_to.member)

    async def follower(self):
        player = self._random.choice(self._cast.players)
        await self.npc(player.channel, player)

    async def rename(self):
        """Players have met this NPC, but not under its new name. A fight's card would show it."""
        secrets = self._secrets
        if met := [
            one
            for one in secrets.npcs
            if not secrets.within(one.name) and not (one.has_fought or one.has_followed)
        ]:
            npc = self._random.choice(met)
            old = npc.name
            new = secrets.word(
                "an NPC's new name", tables=npc.tables, told_by=USES_AN_NPC, aliases=[*npc.earlier_names, old]
            )
            if (await self._do(self._cast.manager, "character rename", character=old, name=new)).reached:
                npc.renamed(new)

    async def list(self):
        (referee, tables), name = self._referee(), self._values.name()
        entries = [
            self._secrets.word("a list's undrawn entry", tables=tables, told_by=REVEALS, source=name)
            for _ in range(8)
        ]
        await self._do(referee, "list save", name=name, entries="; ".join(entries))

    async def clock(self):
        referee, tables = self._referee()
        name = self._secrets.word("a secret clock's name", tables=tables, told_by=REVEALS_A_CLOCK)
        size = self._random.choice([*self._game.clocks] or ["6"])
        await self._do(referee, "clock", name=name, change=size, secret=True)

    async def note(self, channel=None):
        """With enough open ones around it for the recap to have pages."""
        referee, tables = self._referee(channel)
        await self._do(
            referee,
            "note",
            text=self._secrets.word("a secret note", tables=tables),
            secret=True,
        )
        for _ in range(self._random.choice([1, 6])):
            await self._do(referee, "note", text=self._values.name())
        await self._do(referee, "recap")

    async def roll(self, who=None):
        who = who or self._random.choice([*self._cast.players, *[self._cast.referee] * 2])
        reason = self._secrets.word("a secret roll's reason", people={who.id}, told_by=REVEALS)
        if self._random.random() < 0.5:
            total = self._secrets.number("a secret roll's total", people={who.id}, told_by=REVEALS)
            await self._do(who, "r", expression=f'd6+{total} "{reason}"', secret=True)
        else:
            own = (
                {}
                if who in self._cast.players
                else {"character": self._random.choice(["Mook 1", self._cast.players[0].mention])}
            )
            await self._do(who, "check", ability=f'{self._trait()} "{reason}"', secret=True, **own)

    def _trait(self):
        return self._random.choice(list(self._game.traits.values())).name

    def _referee(self, channel=None):
        channel = channel or self._random.choice([self._cast.north, *self._cast.channels])
        return self._cast.referee_at(channel), {self._cast.table_at(channel)}

    async def _do(self, who, command, /, *, insist=True, **options):
        step = self._monkey.learn(await self._monkey.hands.command(who, command, options, planting=True))
        card = step.shown[0]
        with speaking(self._monkey.language or ENGLISH):
            label = say("Roll anyway")
        if anyway := [one for one in card.controls if one.get("label") == label]:
            step = self._monkey.learn(await self._monkey.hands.press(who, card, anyway[0]))
        if insist and self._insist and not step.reached:
            raise Fault(f"The opening was refused: {step.shown[0].text!r}")
        return step
