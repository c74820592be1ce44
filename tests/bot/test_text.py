import random

from markdown_it import MarkdownIt

from bot.cards.card import Button, Card
from bot.cards.message import as_message, in_parts
from bot.cards.text import escape


def test_escaped_text_reads_as_typed():
    pieces = [*"\\*_~`|[]()<>#@:-+. 1a", "**", "http://x.test/a_b", "1. ", "- ", "<@12>", "-# "]
    chance, markdown = random.Random(2), MarkdownIt("gfm-like", {"linkify": False})
    for _ in range(2000):
        typed = "a" * chance.randint(0, 1) + "".join(chance.choices(pieces, k=chance.randint(1, 8))) + "z"
        typed = " ".join(typed.split())
        blocks = markdown.parse(escape(typed))
        assert [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"], typed
        assert [(part.type, part.content) for part in blocks[1].children] == [("text", typed)]


async def test_a_long_card_goes_on_in_further_messages_with_its_buttons_last():
    lines = [f"{number} " + "x" * 300 for number in range(40)]
    for unframed, most in ((False, 4096), (True, 2000)):
        parts = in_parts(
            Card("Head", lines, controls=[Button("Undo", "undo")], private=True, unframed=unframed)
        )
        assert [line for part in parts for line in part.lines] == lines and all(
            part.private for part in parts
        )
        sent = [as_message(part) for part in parts]
        assert all(len(each.get("content") or each["embed"].description) <= most for each in sent)
        assert ["view" in each for each in sent] == [False] * (len(sent) - 1) + [True]
