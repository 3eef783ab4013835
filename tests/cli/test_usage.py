"""What a person at a terminal meets: help, progress and errors."""

import asyncio
import json
import os
import pty
import subprocess
import sys

import pytest
import typer

from klaud.cli import app, main
from tests.cli.process import klaud

COMMANDS = typer.main.get_command(app).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_explained(name):
    command = COMMANDS[name]

    assert command.get_short_help_str(limit=200).endswith(".")
    assert [param.name for param in command.params if not param.help] == []


def test_help_imports_no_heavy_library():
    script = "import sys, klaud.cli; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert not {"aiohttp", "pydantic", "yaml", "jinja2", "github", "asyncio"} & set(loaded)


@pytest.mark.parametrize(
    ("args", "env", "status", "message"),
    [
        (["run", "--time-limit", "soon"], {}, 2, "a duration such as"),
        (["run", "--family", "typo"], {}, 2, "no family 'typo'"),
        (["status"], {"GITHUB_TOKEN": "expired"}, 1, "Bad credentials. `klaud doctor`"),
        (["status"], {"KLAUD_APP_ID": "1", "KLAUD_APP_PRIVATE_KEY": "a.pem"}, 2, "not a private"),
        (["doctor"], {"GITHUB_TOKEN": ""}, 2, "Set GITHUB_TOKEN"),
        (["status", "--repo", "nowhere"], {}, 2, "nowhere: no such folder"),
        (["doctor"], {"GITHUB_STEP_SUMMARY": "gone/page"}, 1, "gone/page: No such file"),
    ],
)
async def test_a_mistake_gets_one_line(story, args, env, status, message):
    world = story.world

    got, out, err = await klaud(*args, "--json", cwd=world.checkout, env=world.environment() | env)

    assert (got, len(err.splitlines())) == (status, 1)
    assert message in err
    assert message in json.loads(out)["error"]
    assert not story.writes


@pytest.mark.parametrize(
    ("args", "keys"), [(["--json", "--typo"], ["error"]), (["--typo", "--", "--json"], [])]
)
def test_a_wrong_option_is_answered_in_json_only_if_asked(args, keys, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["klaud", "flags", *args])

    with pytest.raises(SystemExit, match="2"):
        main()

    assert list(json.loads(capsys.readouterr().out or "{}")) == keys


async def test_progress_shows_on_a_terminal_and_stays_out_of_logs(story):
    where = {"cwd": story.world.checkout, "env": story.world.environment() | {"TERM": "xterm"}}
    screen, terminal = pty.openpty()

    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "klaud", "status", stdout=terminal, stderr=terminal, **where
    )
    await process.wait()
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)

    assert "Working: request 1, to 127.0.0.1\r" in shown
    assert "\x1b[K\rNo bumps yet." in shown
    assert await klaud("status", **where) == (0, "No bumps yet.\n", "")


async def test_chinese_is_printed_in_an_ascii_locale(stage):
    world = (await stage(config={"report": {"languages": ["zh"]}})).world
    env = world.environment() | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    status, out, _ = await klaud("doctor", cwd=world.checkout, env=env)

    assert status == 0
    assert "没有检查失败" in out
