"""Names as people type them: what counts as the same name, and which one was meant."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Literal, TypeVar

from rules.allowance import STEPS, spend
from rules.doubts import ask
from rules.errors import Refusal
from rules.messages import (
    ENGLISH,
    Later,
    language,
    language_names,
    languages,
    later,
    say,
    say_as,
    say_counted,
)

T = TypeVar("T")

LONGEST_NAME = 32
PARTY = "party"
MENTION = re.compile(r"<@!?([0-9]{1,19})>")
_MOST_LISTED = 10
_STEPS_A_NAME = 10
_PHONE_PUNCTUATION = str.maketrans("‘’‚‛ʼ`´“”„‐‑‒–—−", "'''''''\"\"\"------")
# Spaces, control codes, zero-width and direction marks, and emoji variation selectors.
_UNSEEN = re.compile(
    r"[\s\x00-\x1f\x7f-\x9f\xad\u1160\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]"
)
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_I_SOUND, _O_SOUND = re.compile(r"\W*h?i(?![aeou])"), re.compile(r"\W*(h?o|8|11\b)")
_IRREGULAR = {"dice": "die", "feet": "foot", "teeth": "tooth", "mice": "mouse", "geese": "goose"}
_FULL_WIDTH = {0x3000: 0x20} | {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    if not name.isascii() or "`" in name:
        name = unicodedata.normalize("NFKC", name.translate(_PHONE_PUNCTUATION))
    return _UNSEEN.sub("", name.casefold())


def bare(name: str) -> str:
    """Folded, and without accents: the form in which a name is searched for."""
    if (key := fold(name)).isascii():
        return key
    unaccented = _ACCENTS.sub("", unicodedata.normalize("NFD", key)).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", unaccented)


@lru_cache(maxsize=4096)
def number_blind(name: str) -> str:
    """The form in which `torch` and `Torches` are equal: each word as an English plural."""
    return "".join(_plural(bare(word)) for word in name.split())


def _plural(word: str) -> str:
    word = _IRREGULAR.get(word, word)
    if word.endswith(("ch", "sh", "x", "z", "ss", "us")):
        return f"{word}es"
    word = re.sub(r"(?<=[^aeiou])y$", "ie", word)
    return re.sub(r"(?:ff|fe?)s$", "ves", word if word.endswith("s") else f"{word}s").replace("oes", "os")


def uninflected(name: str) -> str:
    """The form in which `affamé` and `affamées` are equal, or `herido` and `herida`."""
    return "".join(re.sub(r"(?<=...)[aeos]+$", "", bare(word)) for word in name.split())


def plain_width(text: str) -> str:
    """East Asian keyboards type full-width forms of the ASCII characters."""
    return text.translate(_FULL_WIDTH)


def one_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())


def clean_label(text: str, most: int = LONGEST_NAME) -> str:
    label = unicodedata.normalize("NFC", one_line(text))
    if not fold(label):
        raise Refusal(say("That name is blank. Type at least one letter."))
    if len(label) > most:
        raise Refusal(
            say(
                "A name can have {most} characters, and {typed} has {length}. Shorten it.",
                most=most,
                typed=quoted(label),
                length=len(label),
            )
        )
    return label


def clean_name(text: str) -> str:
    """A character's name as it is kept, or a refusal if it would confuse targeting."""
    name = clean_label(text)
    key = fold(name)
    if key == PARTY:
        raise Refusal(say("“party” means everyone when choosing targets. Pick another name."))
    if "," in key:
        raise Refusal(say("Commas separate targets, so a name cannot have one. Leave it out."))
    if "<@" in key:
        raise Refusal(say("A mention points at a player, so it cannot be a name. Type a name instead."))
    return name


def _numbered(stem: str, first: int) -> Iterator[str]:
    for number in itertools.count(first):
        suffix = f"({number})" if stem[-1].isdigit() else str(number)
        yield f"{stem[: LONGEST_NAME - len(suffix) - 1].rstrip()} {suffix}"


def names_like(wish: str) -> Iterator[str]:
    """The nearest usable name to `wish`, and then the same with each number after it."""
    try:
        stem = clean_name(one_line(wish.replace(",", " "))[:LONGEST_NAME])
    except Refusal:
        # Translators: the name of a character who was given none. It must have no comma.
        stem = say("Adventurer")
    return itertools.chain([stem], _numbered(stem, 2))


def batch_stem(name: str) -> str:
    return clean_name(name)[: LONGEST_NAME - 5].rstrip()


def batch_names(name: str, count: int | None, taken: Collection[str]) -> list[str]:
    """Raider 1 to 3, or 4 to 6 when the folded names in `taken` go up to 3. One alone keeps a free name."""
    name, stem = clean_name(name), batch_stem(name)
    pattern = re.compile(re.escape(fold(stem)) + r"\(?([0-9]{1,4})\)?")
    used = {int(found[1]) for key in taken if (found := pattern.fullmatch(key))}
    if fold(name) in taken:
        used.add(1)
    elif count is None or (count == 1 and not used):
        return [name]
    free = (each for each in _numbered(stem, max(used, default=0) + 1) if fold(each) not in taken)
    return list(itertools.islice(free, count or 1))


def listing(names: Iterable[object], joiner: Literal["and", "or"] = "and", most: int = _MOST_LISTED) -> str:
    """“a, b and c” in the language in force."""
    *rest, last = [str(name) for name in names] or [say_as("an empty list", "none")]
    if len(rest) >= most:
        # Translators: ends a list that is cut short, as in "a, b and 3 more".
        rest, last = rest[:most], say_counted("{count} more", "{count} more", len(rest) + 1 - most)
    if not rest:
        return last
    # Spanish changes each word before its own sound: `Ana e Inés`, `siete u ocho`.
    sound, words = "" if language() == ENGLISH else bare(last), {"names": ", ".join(rest), "last": last}
    if joiner == "or":
        if _O_SOUND.match(sound):
            return say_as("before the sound o", "{names} or {last}", **words)
        return say("{names} or {last}", **words)
    if _I_SOUND.match(sound):
        return say_as("before the sound i", "{names} and {last}", **words)
    return say("{names} and {last}", **words)


def near(typed: str, names: Collection[str], likeness: float = 0.65) -> list[str]:
    """Up to three of these names that `typed` may be a slip for, likeliest first.

    This is the one matcher of typing slips. It is slow, so use it only for what will be shown.
    """
    import difflib  # Imported late: only a slip needs it.

    spend(STEPS, sum(_STEPS_A_NAME + len(known) * min(len(typed), len(known)) for known in names))
    close = difflib.get_close_matches(typed, names, cutoff=likeness)
    ratios = {known: difflib.SequenceMatcher(None, typed, known).ratio() for known in close}
    return [known for known in close if ratios[known] > max(ratios.values()) - 0.15]


def nearly(typed: str, names: Mapping[str, object]) -> list[str]:
    """The names that `typed` is a slip for, or a part of. The keys are folded."""
    key = fold(typed)
    inside = [known for known in names if key and key in known]
    is_their_end = len(key) > 2 and len(inside) > 1 and all(known.endswith(key) for known in inside)
    close = inside if inside and (len(key) > 4 or is_their_end) else near(key, names) or inside
    close = close or [known for known in names if len(known) > 2 and key.startswith(known)]
    return list(dict.fromkeys(str(names[known]) for known in close[:3]))


def suggestion(typed: str, names: Mapping[str, object]) -> str:
    """A sentence that offers what `typed` nearly was, after a space, or nothing."""
    offered = nearly(typed, names)
    return " " + say("Did you mean {names}?", names=listing(offered, "or")) if offered else ""


def hint(typed: str, names: Mapping[str, object], otherwise: str = "") -> str:
    """What `typed` nearly was. Failing that, the advice in `otherwise`, or else what there is to choose."""
    if advice := suggestion(typed, names).lstrip() or otherwise:
        return advice
    return say("Choose {names}.", names=listing(dict.fromkeys(map(str, names.values())), "or"))


def which(typed: str, meanings: Mapping[str, T], *, any_will_do: bool = False) -> T:
    """The only one, or else the one that the user says they meant. `any_will_do` if nobody can be asked."""
    if len(meanings) == 1:
        return next(iter(meanings.values()))
    return ask(_which_question(typed), meanings, as_written=next(iter(meanings)) if any_will_do else None)


def _which_question(typed: str) -> str:
    return say("Which do you mean by {typed}?", typed=quoted(typed))


def quoted(typed: str) -> str:
    text = one_line(typed)
    return in_quotes(f"{text[:40]}…" if len(text) > 40 else text)


def in_quotes(text: object) -> str:
    return say("“{text}”", text=text)


def captioned(label: object, text: object) -> str:
    return say("{label}: {text}", label=label, text=text)


def begins(name: str, start: str) -> bool:
    """Raider 1 is not the start of Raider 10."""
    splits_number = start[-1:].isdigit() and name[len(start) : len(start) + 1].isdigit()
    return bool(start) and name.startswith(start) and not splits_number


def pick(
    typed: str,
    names: Mapping[str, T],
    missing: Later,
    advice: str = "",
    yields: Callable[[T], bool] | None = None,
    *,
    by_words: bool = False,
) -> T:
    """What `typed` names exactly, or else begins. If that could be several, the user is asked.

    The keys are folded, and `str` of a value is its name. A thing that `yields` is meant by its beginning
    only if no other thing fits. With `by_words`, several words that only one name has are enough for it,
    and so is the word in its brackets.
    `missing` is the sentence that says there is no such thing, with a gap for `{typed}`.
    """
    key = fold(typed)
    if key in names:
        return names[key]
    spend(STEPS, _STEPS_A_NAME * len(names))
    plain = bare(key)
    searches: tuple[Callable[[str], bool], ...] = (
        lambda known: bare(known) == plain,
        lambda known: key != plain and begins(known, key),  # Accents that were typed narrow it down.
        lambda known: begins(bare(known), plain),
    )
    found = ({str(value): value for known, value in names.items() if fits(known)} for fits in searches)
    begun = next(filter(None, found), {})
    # “rest” begins Restore, but is a whole word of Long rest.
    words = _words_in(typed)
    worded = {str(one): one for one in names.values() if words and words <= _words_in(str(one))}
    is_enough = len(words) > 1 or any(f"({key})" in fold(name) for name in worded)
    if by_words and is_enough and len(worded) == 1 and not begun:
        begun = worded
    if worded and not (worded.keys() & begun.keys() or plain in map(bare, names)):
        kept = {name: thing for name, thing in begun.items() if not (yields and yields(thing))}
        return ask(_which_question(typed), worded | kept)
    if yields:
        begun = {name: thing for name, thing in begun.items() if not yields(thing)} or begun
    if begun:
        return which(typed, begun)
    raise Refusal(lambda: f"{missing(typed=quoted(typed))} {hint(typed, names, advice)}")


def _words_in(name: str) -> set[str]:
    """`d'initiative` has the word `initiative` too."""
    words = {bare(word.strip("()")) for word in name.split()}
    return words | {word[2:] for word in words if word[1:2] == "'"}


def natural_order(name: str) -> tuple[str, int, str]:
    """Raider 2 comes before Raider 10."""
    key = bare(name)
    return key.rstrip("0123456789"), len(key), key


def language_called(typed: str) -> str:
    """The code of the language that has this code or name."""
    offered = languages()
    names = {
        fold(spelling): name for code, name in offered.items() for spelling in (code, *language_names(code))
    }
    advice = say("Choose {names}.", names=listing(offered.values(), "or"))
    meant = pick(typed, names, later("There is no language called {typed}."), advice)
    return next(code for code, name in offered.items() if name == meant)
