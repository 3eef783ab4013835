"""Only `bot/writes` and the state store write to GitHub."""

import ast
from pathlib import Path

import pytest

import klaud
from klaud.bot.context import Context
from klaud.github.errors import ReadOnly
from klaud.sandbox.job import fresh_job

SOURCE = Path(klaud.__file__).parent
CLIENTS = ("pulls", "actions", "git")


def calls_in(node):
    return [
        one.func for one in ast.walk(node) if isinstance(getattr(one, "func", 0), ast.Attribute)
    ]


def write_methods():
    """The methods of the GitHub clients that reach the transport's `write`."""
    found = {"write"}
    trees = [ast.parse((SOURCE / f"github/{name}.py").read_text()) for name in CLIENTS]
    methods = [
        one for tree in trees for one in ast.walk(tree) if isinstance(one, ast.AsyncFunctionDef)
    ]
    for _ in methods:
        found |= {one.name for one in methods if found & {call.attr for call in calls_in(one)}}
    return found | {"set_draft"}


def test_one_package_calls_the_methods_that_write():
    writes = write_methods()
    callers = {
        str(file.relative_to(SOURCE).parent)
        for file in SOURCE.rglob("*.py")
        if file.relative_to(SOURCE).parts[0] not in ("github", "sandbox")
        for call in calls_in(ast.parse(file.read_text()))
        if call.attr in writes and ast.unparse(call.value).endswith(CLIENTS)
    }

    assert {"comment", "dispatch", "rerun_job", "put"} <= writes
    assert callers == {"bot/writes", "state"}


async def test_in_a_dry_run_the_transport_itself_refuses_to_write(story):
    async with fresh_job(story.world) as services:
        context = await Context.open(services, dry_run=True)
        with pytest.raises(ReadOnly):
            await context.github.pulls.open_issue("Title", "Body")

    assert not story.writes
