import asyncio
import json
import signal
import subprocess
import sys

import aiohttp
import pytest

from tests.cli.process import klaud, start


@pytest.mark.slow
async def test_run_and_status_against_the_sandbox_command(tmp_path):
    sandbox = await start("sandbox", "--dir", tmp_path)
    try:
        await sandbox.stdout.readline()
        env = json.loads((tmp_path / "env.json").read_text())
        where = {"cwd": tmp_path / "checkout", "env": env}

        assert (await klaud("run", **where))[0] == 0
        async with aiohttp.ClientSession(raise_for_status=True) as session:
            await session.post(f"{env['GITHUB_API_URL']}/_sandbox/advance", json={"minutes": 240})
        await klaud("run", **where)
        _, out, _ = await klaud("status", "--json", **where)
    finally:
        sandbox.terminate()
        await sandbox.communicate()

    [found] = json.loads(out)["candidates"]
    assert (found["stage"], found["outcome"], found["repairs"]) == ("full-sweep", None, 0)
    assert sandbox.returncode == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_ends_a_watch_cleanly(story, number):
    where = {"cwd": story.world.checkout, "env": story.world.environment()}
    process = await start("run", "--watch", "--dry-run", **where)
    await process.stdout.readline()

    process.send_signal(number)
    _, err = await asyncio.wait_for(process.communicate(), 60)

    assert (process.returncode, err.splitlines()[-1]) == (0, b"klaud: stopped")


async def test_a_bad_config_exits_2_before_any_request(story):
    (story.world.checkout / ".github/klaud.yml").write_text("presett: inferencex\n")

    status, _, err = await klaud("run", cwd=story.world.checkout, env=story.world.environment())

    assert (status, len(err.splitlines())) == (2, 1)
    assert not story.world.calls


async def test_the_demo_says_that_it_is_simulated_and_validates(tmp_path):
    status, out, _ = await klaud("demo", cwd=tmp_path)

    assert status == 0
    assert "simulated" in out.splitlines()[0]
    assert "reaches its time limit" in out
    assert "validated (PR 101, 1 retry)" in out


async def test_a_run_that_is_killed_has_already_printed_its_steps(story):
    def kill(call):
        if call.path.endswith("/dispatches"):
            process.kill()

    story.world.mishap = kill
    process = await start("run", cwd=story.world.checkout, env=story.world.environment())

    out, _ = await process.communicate()

    assert process.returncode == -9
    assert out.decode().splitlines()[-1].endswith("Dispatch: Starting the smoke run.")


def test_the_time_limit_stops_work_that_never_yields():
    code = (
        "from datetime import timedelta; from klaud.cli import runtime\n"
        "runtime.GRACE = timedelta()\n"
        "with runtime.hard_limit(timedelta(seconds=0.1), 'Out of time.'):\n"
        "    while True: pass"
    )

    result = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120)

    assert (result.returncode, result.stderr) == (1, b"klaud: Out of time.\n")
