"""Names with the small words, endings and spellings that people give them."""

import pytest

from rules.doubts import Doubt
from rules.errors import Refusal
from rules.files.stat_line import read_stat_line
from rules.messages import say, speaking
from rules.reading.text import Text
from rules.rolls import weapons
from rules.rolls.request import Request, read_request
from rules.sheets.amounts import read_amount
from rules.sheets.typed_things import read_things, written
from tests.rules.reading.lines import offered
from tests.translations.test_real_languages import CODES, GAMES


def things(typed, game):
    return [written(one.times(1)) for one in read_things(typed, GAMES[game])]


def npc(code, game, typed):
    with speaking(code):
        return read_stat_line(typed, GAMES[game]).npc


@pytest.mark.parametrize(
    ("code", "typed", "is_kept"),
    [
        ("en", "the party", True),
        ("en", "the party stash", True),
        ("fr", "le groupe", True),
        ("fr", "au groupe", True),
        ("fr", "tout le monde", False),
        ("de", "an die Gruppe", True),
        ("es", "el grupo", True),
        ("es", "a la bolsa comun", True),
        ("pt-BR", "para o grupo", True),
    ],
)
async def test_a_gift_to_the_party_goes_to_its_stash(table, code, typed, is_kept):
    await table.players[0].create("Ash")
    await table.players[1].create("Bo")
    await table.players[0]("item add", item="10 rubies")
    await table.referee("settings", language=code)
    await table.players[0]("item give", item="10 rubies", to=typed)
    await table.referee("settings", language="en")
    assert ("rubies" in await table.referee("party")) == is_kept
    assert ("rubies" in await table.referee("sheet", character="Bo")) != is_kept


@pytest.mark.parametrize("code", CODES)
def test_the_stash_can_be_typed_as_it_is_shown(code):
    with speaking(code):
        assert Text(say("the stash"), "names").whole("stash")


@pytest.mark.parametrize(
    ("code", "ogre", "range_", "plural"),
    [
        ("en", "the ogre", "the maton 1-2", "the matons"),
        ("fr", "à l’ogre", "les maton 1 à 2", "les matons"),
        ("de", "den Ogre", "die Maton 1-2", "die Matonen"),
        ("es", "al ogre", "los maton 1-2", "los matones"),
        ("pt-BR", "no ogre", "os maton 1-2", "os matons"),
    ],
)
async def test_small_words_before_a_target(table, code, ogre, range_, plural):
    await table.referee("npc create", name="Ogre")
    await table.referee("npc create", name="Matón", count=2)
    await table.referee("settings", language=code)
    assert not (hit := await table.referee("damage", target=ogre, amount="1")).refused and "Ogre" in hit
    assert not (hit := await table.referee("damage", target=range_, amount="1")).refused and "Matón 2" in hit
    assert (await table.referee("damage", target=plural, amount="1")).meanings[1:] == ["Matón 1", "Matón 2"]


async def test_a_name_with_the_small_word_in_it_wins(table):
    await table.players[0].create("Ash")
    for name in ("Troll", "Le Troll Gris", "Le Groupe"):
        await table.referee("npc create", name=name)
    await table.referee("settings", language="fr")
    assert "Le Troll Gris" in await table.referee("damage", target="le troll", amount="1")
    assert "Ash" not in await table.referee("damage", target="le groupe", amount="1")
    assert "Ash" in await table.players[0]("sheet", character="moi")
    (await table.referee("damage", target="le dragon", amount="1")).refuses("le dragon")


@pytest.mark.parametrize(
    ("code", "typed", "name"),
    [
        ("en", "with my bow", "Bow"),
        ("en", "the end", "The End"),
        ("fr", "avec mon arc", "Bow"),
        ("fr", "l'épée", "Sword"),
        ("de", "mit seinem Bogen", "Bow"),
        ("de", "W6", "d6"),
        ("de", "w6+W4", "d6+d4"),
        ("es", "con la espada", "Sword"),
        ("pt-BR", "com meu arco", "Bow"),
    ],
)
def test_a_weapon(code, typed, name):
    armed = npc("en", "cairn", "3 HP, Bow (d6), Sword (d8), End (d4), The End (d10)")
    with speaking(code):
        assert weapons.named(armed, typed, {}).name == name


@pytest.mark.parametrize(
    ("code", "typed", "meant"),
    [
        ("en", "Hunger", "Hungry"),
        ("en", "very hungry for 2 rounds", "Hungry"),
        ("en", "injury", "Injured"),
        ("fr", "a faim", "Hungry"),
        ("de", "Erschöpfung", "Exhausted"),
        ("es", "con hambre", "Hungry"),
        ("pt-BR", "está com fome", "Hungry"),
    ],
)
async def test_a_condition_that_is_nearly_the_games_is_asked_about(table, code, typed, meant):
    await table.referee("settings", system="mausritter", language=code)
    for name, place in (("Rat", 0), ("Owl", -1)):
        await table.referee("npc create", name=name)
        asked = await table.referee("condition add", target=name, name=typed)
        await table.referee.answer(asked, asked.meanings[place])
    await table.referee("settings", language="en")
    assert meant in await table.referee("sheet", character="Rat")
    assert meant not in await table.referee("sheet", character="Owl")


async def test_a_condition_of_ones_own_is_not(table):
    await table.referee("settings", system="mausritter")
    await table.referee("npc create", name="Rat")
    for name in ("Hunted", "Poisoned by a hungry spider", "hungry"):
        assert not (await table.referee("condition add", target="Rat", name=name)).private


async def test_a_games_condition_asks_for_no_secrecy(table):
    await table.referee("settings", system="cairn", language="fr")
    await table.referee("npc create", name="Loup")
    for command in ("condition add", "condition remove"):
        done = await table.referee(command, target="Loup", name="privée")
        assert "Privation" in done and not done.meanings
    asked = await table.referee("condition add", target="Loup", name="privée en secret")
    assert "ne peut pas être secret" in await table.referee.answer(asked, "Privation")


@pytest.mark.parametrize(
    ("code", "typed", "gear", "note"),
    [
        (
            "de",
            "Angriffe: W6 giftiger Biss (Schaden auf GES statt STÄ)",
            ["giftiger Biss (1d6, damages Dexterity)"],
            "",
        ),
        (
            "de",
            "Angriffe: W6 rostiges Schwert oder W8 schwerer Bogen Will Gold",
            ["rostiges Schwert (1d6)", "schwerer Bogen (1d8)"],
            "Will Gold",
        ),
        ("en", "Attacks: d8 Sword of Fire Wants gold", ["Sword of Fire (1d8)"], "Wants gold"),
        ("en", "Attacks: d6 Bite Wants gold", ["Bite (1d6)"], "Wants gold"),
        ("fr", "Attaques : d8 Lame de Feu", ["Lame de Feu (1d8)"], ""),
        ("es", "Ataques: d8 Hoja del Rey", ["Hoja del Rey (1d8)"], ""),
        ("pt-BR", "Ataques: d8 Garra da Noite", ["Garra da Noite (1d8)"], ""),
        ("en", "Claw (best of 2d10+2 damage)", ["Claw (2d10kh1+2)"], ""),
        ("pt-BR", "Garra (pior de 2d10)", ["Garra (2d10kl1)"], ""),
        ("en", "Group, Intelligent Claw (d8)", ["Claw (1d8)"], "Group, Intelligent"),
        ("en", "Huge Claw (d8)", ["Huge Claw (1d8)"], ""),
        ("pt-BR", "Horda, Organizado Garra (d6)", ["Garra (1d6)"], "Horda, Organizado"),
    ],
)
def test_a_weapon_in_a_stat_line(code, typed, gear, note):
    sheet = npc(code, "mausritter", typed).sheet
    assert (list(map(written, sheet.gear)), sheet.description) == (gear, note)


@pytest.mark.parametrize(
    ("code", "game", "typed", "english"),
    [
        ("fr", "cairn", "6 PC", "6 HP"),
        ("de", "mausritter", "6TS", "6 HP"),
        ("fr", "cairn", "12 PV, 14 en FOR, 15 de DEX, Arm. 2", "12 HP, 14 STR, 15 DEX, 2 Armor"),
        ("de", "cairn", "14 in STÄ, Gesch. 15, Rüst. 2", "14 STR, 15 DEX, 2 Armor"),
        ("de", "cairn", "Stärke von 14, RS 2", "14 STR, 2 Armor"),
        ("es", "cairn", "14 en FUE, Destreza de 15, Arm. 2", "14 STR, 15 DEX, 2 Armor"),
        ("pt-BR", "cairn", "14 em FOR, 15 na Destreza, Arm. 2", "14 STR, 15 DEX, 2 Armor"),
        ("fr", "cairn", "Matériel : épée, Armure : cotte de mailles", "sword, chainmail"),
        ("de", "cairn", "Bewaffnung: Speer (W8), Rüstung: Kettenhemd", "spear (d8), chainmail"),
        ("es", "cairn", "Equipamiento: espada, A distancia: arco (d6)", "sword, bow (d6)"),
        ("pt-BR", "cairn", "Pertences: espada, À distância: arco (d6)", "sword, bow (d6)"),
        ("es", "rogue-planet", "vida 6, inteligencia 8", "life 6, intellect 8"),
    ],
)
def test_a_number_in_a_stat_line(code, game, typed, english):
    assert npc(code, game, typed).sheet == npc("en", game, english).sheet


@pytest.mark.parametrize("code", ["en", *CODES])
@pytest.mark.parametrize("size", ["15 cm", "2 kg", "10 meters", "1.5 m", "1,5 m"])
def test_a_measure_after_a_comma_is_offered_as_part_of_the_thing(code, size):
    with speaking(code):
        readings = offered(things, f"Stange, {size}", "mausritter")
    assert "" not in readings and [f"Stange ({size})"] in readings.values()


@pytest.mark.parametrize(
    ("code", "game", "typed", "english"),
    [
        ("pt-BR", "dungeon-world", "arco rústico", "ragged bow"),
        ("pt-BR", "dungeon-world", "arco de alta qualidade", "fine bow"),
        ("pt-BR", "dungeon-world", "martelo de batalha", "warhammer"),
        ("pt-BR", "dungeon-world", "pomadas e ervas", "poultices and herbs"),
        ("de", "mausritter", "Haken", "trashhook"),
        ("de", "mausritter", "Schild & Lederwams", "light armour"),
        ("de", "mausritter", "Pilz (Verpflegung)", "Pilz (as rations)"),
        ("de", "mausritter", "Kittel (1 VTD)", "Kittel (armour 1)"),
        ("en", "mausritter", "Coat (1 def)", "Coat (armour 1)"),
        ("fr", "cairn", "livre de sortilèges", "spellbook"),
        ("es", "rogue-planet", "suero (recupera 2d4 PV)", "suero (heals 2d4)"),
        ("es", "rogue-planet", "traje (protección 3)", "traje (armour 3)"),
    ],
)
def test_gear_as_it_is_published(code, game, typed, english):
    with speaking(code):
        (found,) = things(typed, game)
    (meant,) = things(english, game)
    assert (found.partition("(")[2] or found) == (meant.partition("(")[2] or meant)


@pytest.mark.parametrize(
    ("code", "typed"),
    [
        ("fr", "tous les pv"),
        ("fr", "tous ses pv"),
        ("de", "alle TP"),
        ("es", "al máximo"),
        ("pt-BR", "ao máximo"),
    ],
)
async def test_healing_everything(table, code, typed):
    await table.players[0].create("Ash")
    whole = await table.stands("Ash")
    await table.referee("damage", target="Ash", amount="3")
    await table.referee("settings", language=code)
    await table.referee("heal", target="Ash", amount=typed)
    await table.referee("settings", language="en")
    assert await table.stands("Ash") == whole


async def test_a_weapon_after_the_target(table):
    await table.referee("settings", system="cairn")
    await table.referee("npc create", name="Rat", scores="3 HP, Fang (d4), Tail (d6)")
    for name in ("Ogre", "Ogre with Tail"):
        await table.referee("npc create", name=name, scores="30 HP")
    assert "attacks Ogre with Fang" in await table.referee(
        "attack", target="ogre with its fang", character="Rat"
    )
    named = await table.referee("attack", target="ogre with tail", character="Rat")
    assert "attacks Ogre with Tail with Fang" in named


async def test_a_class_among_the_scores_is_known_by_its_accents(table):
    await table.referee("settings", system="dungeon-world", language="pt-BR")
    made = await table.players[0]("character create", name="Ana", scores="9 16 13 12 15 8 ladrão")
    made.refuses("Deixe Ladrão")


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("6 PV, 12 FOR, 12 pc", "12 pc"),
        ("6 PV 12 FOR 12 pc", "12 pc"),
        ("12 pc, 6 PC, 12 FOR", "12 pc"),
        ("6 PC, 12 FOR", ""),
        ("6 pc, 12 for", ""),
    ],
)
def test_a_word_for_a_score_and_a_coin_is_the_coin_once_the_score_is_given(typed, note):
    sheet = npc("fr", "cairn", typed).sheet
    assert (sheet.scores["hp_max"], sheet.scores["str"], sheet.description) == (6, 12, note)


@pytest.mark.parametrize(
    ("code", "typed", "dice", "source"),
    [
        ("en", "sword d6", "d6", "typed"),
        ("en", "my sword d12+1", "d12+1", "typed"),
        ("de", "Schwert w6", "d6", "typed"),
        ("en", "sword d8", "d8", "gear"),
    ],
)
def test_a_carried_weapon_with_other_dice_counts_as_typed_dice(code, typed, dice, source):
    armed = npc("en", "mausritter", "3 HP, Bow (d6), Sword (d8)")
    with speaking(code):
        weapon = weapons.named(armed, typed, {})
    assert (weapon.item.name, weapon.damage, weapon.source) == ("Sword", read_amount(dice), source)


def counted(typed):
    return [(one.quantity or 1, written(one.item)) for one in read_things(typed, GAMES["rogue-planet"])]


@pytest.mark.parametrize(
    ("code", "typed", "readings"),
    [
        ("de", "Kette, 1,5 m", [[(1, "Kette (1,5 m)")]]),
        ("de", "Kette 1,5 m", [[(1, "Kette 1,5 m")]]),
        ("de", "Krug (0,75 Liter Wein)", [[(1, "Krug (0,75 Liter Wein)")]]),
        ("en", "torch x2,10 foot pole", [[(2, "torch"), (1, "10 foot pole")]]),
        ("en", "a pair of torches", [[(1, "pair of torches")], [(2, "torches")]]),
        ("es", "un par de bengalas", [[(1, "par de bengalas")], [(2, "bengalas")]]),
        ("en", "a pair of boots", [[(1, "pair of boots")]]),
        ("en", "a couple of torches", [[(2, "torches")]]),
        ("en", "a pair of gold coins", [[(2, "gold coins")]]),
        ("es", "un par de monedas de oro", [[(2, "monedas de oro")]]),
        ("fr", "une dizaine de po", [[(10, "po")]]),
        ("fr", "une vingtaine de pièces d'or", [[(20, "pièces d'or")]]),
    ],
)
def test_counts_in_words_and_decimal_commas(code, typed, readings):
    with speaking(code):
        assert list(offered(counted, typed).values()) == readings


@pytest.mark.parametrize(
    ("code", "typed"), [("en", "a few gp"), ("fr", "quelques pièces d'or"), ("de", "ein paar Münzen")]
)
def test_money_with_no_number_is_refused(code, typed):
    with speaking(code), pytest.raises(Refusal, match=typed):
        counted(typed)


@pytest.mark.parametrize(("code", "typed"), [("fr", "initiative"), ("fr", "sauv"), ("en", "sav")])
async def test_an_action_is_offered_for_a_word_of_its_name(table, code, typed):
    await table.referee("settings", system="cairn", language=code)
    await (player := table.players[0]).create("Ash", "10 10 10 4")
    asked = await player("do", action=typed)
    name = {"fr": "Sauvegarde d'initiative", "en": "Save to act first"}[code]
    assert name in (await player.answer(asked, name)).public_text


async def seated(table, game, code):
    await table.referee("settings", system=game)
    await table.players[0]("roll character", name="Ash")
    await table.referee("settings", language=code)
    return table.players[0]


@pytest.mark.parametrize(
    ("code", "name", "typed"),
    [
        ("fr", "pièces d'or", "pieces d or"),
        ("fr", "pièces d’or", "pièce dor"),
        ("fr", "fioles d'encre", "fiole d encre"),
        ("fr", "fioles d encre", "fioles d’encre"),
        ("en", "thieves' picks", "thieves picks"),
        ("en", "crow's feet", "crow s feet"),
    ],
)
async def test_an_apostrophe_can_be_a_space_or_be_left_out(table, code, name, typed):
    await table.referee("settings", system="seven-attributes" if code == "en" else "cairn", language=code)
    await table.referee("npc create", name="Rat")
    await table.referee("item add", item=f"2 {name}", character="Rat")
    await table.referee("item add", item=f"3 {typed}", character="Rat")
    await table.referee("item drop", item=f"1 {typed}", character="Rat")
    assert "×4" in await table.referee("sheet", character="Rat")


@pytest.mark.parametrize(
    ("code", "thing", "name"),
    [
        *[("fr", "5 po", name) for name in ("po", "or", "pieces d or", "pa")],
        ("fr", "2 bocaux", "bocal"),
        ("en", "5 gold", "gp"),
        ("en", "5 gold", "silver"),
        ("de", "5 GM", "Goldmünzen"),
        ("es", "5 mo", "oro"),
        ("pt-BR", "5 po", "ouro"),
    ],
)
async def test_gear_and_money_are_no_new_counter_by_any_name(table, code, thing, name):
    player = await seated(table, "cairn", code)
    assert not (await player("item add", item=thing)).private
    for change in ("+10", "10"):
        (await player("track", name=name, change=change)).refuses("/item add")


@pytest.mark.parametrize(
    ("code", "name", "typed"),
    [
        ("es", "mo", "de oro"),
        ("es", "plata", "en plata"),
        ("pt-BR", "po", "de ouro"),
        ("fr", "po", "d'or"),
        ("fr", "pa", "d’argent"),
        ("fr", "pc", "de cuivre"),
        ("de", "GM", "in Gold"),
        ("en", "gp", "in gold"),
    ],
)
async def test_a_small_word_before_money_is_no_part_of_its_name(table, code, name, typed):
    await table.referee("settings", system="cairn", language=code)
    await table.referee("npc create", name="Rat")
    await table.referee("item add", item=f"2 {name}", character="Rat")
    assert "2 → 12" in await table.referee("item add", item=f"10 {typed}", character="Rat")


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("pt-BR", "Dados de Vida 4"),
        ("pt-BR", "4 Dados de Vida"),
        ("fr", "4 dés de vie"),
        ("es", "Dados de golpe: 4"),
        ("de", "Trefferwürfel 4"),
    ],
)
async def test_hit_dice_can_be_written_out(table, code, line):
    await table.referee("settings", system="knave", language=code)
    assert "16/16" in await table.referee("npc create", name="Troll", scores=f"{line}, AC 14")


@pytest.mark.parametrize(
    ("code", "weapon", "ability"),
    [
        ("pt-BR", "arco curto (d6)", "Wisdom"),
        ("fr", "arbalète légère (d8)", "Wisdom"),
        ("de", "Langbogen (d8)", "Wisdom"),
        ("en", "short bow (d6)", "Wisdom"),
        ("en", "longbow (d8)", "Wisdom"),
        ("en", "light crossbow (d8)", "Wisdom"),
        ("en", "heavy crossbow (d8, dex)", "Dexterity"),
        ("en", "short sword (d6)", ""),
        ("en", "sling staff (d6)", ""),
    ],
)
def test_a_weapon_of_a_kind_that_the_game_knows_uses_its_ability(code, weapon, ability):
    with speaking(code):
        (item,) = read_stat_line(f"HD 1, {weapon}", GAMES["knave"]).npc.sheet.gear
    assert item.skill == ability


@pytest.mark.parametrize(
    ("things", "slots"),
    [
        ("1 cp, 1 sp, 1 gp", 1),
        ("70 coins, 20 cp, 10 gp", 1),
        ("150 coins, 51 cp", 3),
        ("1 gp, 1 arrow, 1 bolt", 3),
    ],
)
async def test_coins_of_any_metal_share_a_slot(table, things, slots):
    await table.referee("settings", system="knave")
    await table.referee("npc create", name="Mule", scores="con 2")
    assert f"Slots {slots}/12" in await table.referee("item add", item=things, character="Mule")


@pytest.mark.parametrize(("code", "name"), [("en", "gp"), ("en", "gold pieces"), ("fr", "po")])
async def test_money_that_is_a_counter_moves_by_any_name(table, code, name):
    player = await seated(table, "dungeon-world", code)
    await player("track", name="coin", change="3")
    assert "3 → 13" in await player("track", name=name, change="+10")


@pytest.mark.parametrize(("code", "typed"), [("fr", "Fatigue"), ("fr", "fatiguée"), ("es", "cansada")])
async def test_another_word_for_exhausted(table, code, typed):
    await seated(table, "mausritter", code)
    await table.referee("condition add", target="Ash", name=typed)
    await table.referee("settings", language="en")
    assert "Exhausted" in await table.referee("sheet", character="Ash")


@pytest.mark.parametrize(("code", "typed"), [("en", "fatigued"), ("fr", "fatiguée"), ("de", "erschöpft")])
async def test_a_condition_that_is_nearly_a_counter_is_asked_about(table, code, typed):
    await seated(table, "cairn", code)
    asked = await table.referee("condition add", target="Ash", name=typed)
    assert "/track" in asked and typed not in await table.referee("sheet", character="Ash")
    await table.referee.answer(asked, asked.meanings[0])
    assert typed in await table.referee("sheet", character="Ash")


@pytest.mark.parametrize("typed", ["d20 + l'agilité", "d20+l’Agilité", "l'agilité + d20", "d20 plus l'agi"])
async def test_a_score_in_a_sum_can_have_its_elided_article(table, typed):
    await table.players[0].create("Ash")
    await table.referee("character edit", character="Ash", ability="agility", score=10)
    await table.referee("settings", language="fr")
    table.dice.add(d20=[7])
    assert "17" in (await table.players[0]("r", expression=typed)).public_text


@pytest.mark.parametrize(
    ("code", "typed"),
    [
        *[("en", one) for one in ("luck 2-in-6", "luck 2 in 6", "luck 2/6")],
        *[("fr", one) for one in ("chance 2 sur 6", "chance 2 chances sur 6")],
        ("de", "Glück 2 von 6"),
        ("es", "suerte 2 de 6"),
        ("pt-BR", "sorte 2 em 6"),
    ],
)
def test_a_chance_in_six(code, typed):
    with speaking(code):
        asked = read_request(GAMES["mausritter"], Request(typed))
    assert (asked.difficulty, asked.modifier, asked.reason) == (2, None, "")


def test_a_chance_in_another_number_is_no_penalty():
    with pytest.raises(Doubt):
        read_request(GAMES["mausritter"], Request("luck 2-in-8"))


@pytest.mark.parametrize(
    ("code", "typed", "count", "uses"),
    [
        ("fr", "une demi-douzaine de flèches", 6, None),
        ("de", "ein halbes Dutzend Pfeile", 6, None),
        ("fr", "lanterne (2 points d’usage)", None, 2),
        ("en", "lantern (2 usage dots)", None, 2),
        ("es", "farol (2 puntos de uso)", None, 2),
        ("pt-BR", "lanterna (2 pontos de uso)", None, 2),
    ],
)
def test_counts_in_several_words(code, typed, count, uses):
    with speaking(code):
        (thing,) = read_things(typed, GAMES["mausritter"])
    assert (thing.quantity, thing.item.uses or None, thing.item.note) == (count, uses, "")
