import pytest

from klaud.messages import say
from klaud.steering.parse import Command, commands_in

STOP = Command("stop")


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("/klaud stop", [STOP]),
        ("\ufeff/klaud stop\r\n", [STOP]),
        ("  /Klaud\u3000STOP  ", [STOP]),
        ("This hogs the cluster.\r\n/klaud stop\r\nThanks", [STOP]),
        ("/klaud stop\n---\nSent from my phone", [STOP]),
        ("> /klaud resume\n\n/klaud stop", [STOP]),
        ("<blockquote>\n\n/klaud resume\n\n</blockquote>\n\n/klaud stop", [STOP]),
        ("/klaud stop\n/klaud rebase", [STOP, Command("rebase")]),
        ("/klaud: stop", [STOP]),
        ("/klaud", [Command("help")]),
        ("/klaud bump `a_b_c` nvcr.io#x/_y_:1", [Command("bump", ("a_b_c", "nvcr.io#x/_y_:1"))]),
    ],
)
def test_a_command_starts_a_line(body, found):
    assert commands_in(body) == found


@pytest.mark.parametrize(
    "body",
    [
        "> /klaud stop",
        "> You wrote\n/klaud stop",
        "`/klaud stop`",
        "`two\n/klaud stop` lines",
        "```\n/klaud stop\n```",
        "~~~sh\n\n/klaud stop\n",
        "    /klaud stop",
        "- /klaud stop",
        "<!--\n\n/klaud stop\n\n-->",
        "Hidden <!-- here\n/klaud stop\n--> too",
        "<pre>\n/klaud stop\n</pre>",
        "As in <code>\n/klaud stop\n</code>",
        "Try /klaud stop",
        "/klaudia stop",
        "<!-- klaud:reply:1 -->\n\n/klaud stop",
    ],
)
def test_a_quoted_command_is_none(body):
    assert commands_in(body) == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_help_holds_no_command_even_when_pasted(language):
    assert commands_in(say("steer.help").text(language)) == []
