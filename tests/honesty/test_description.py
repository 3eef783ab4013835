"""Every exchange of the stories, held against GitHub's OpenAPI description."""

import io
import json
from contextlib import AsyncExitStack

import aiohttp
import pytest

from klaud.bot.context import Services
from klaud.bot.loop import run_pass
from klaud.github.access import Access
from klaud.github.errors import Refused
from klaud.github.replies import API_VERSION
from klaud.install.doctor import examine
from klaud.sandbox.api.server import NOT_GITHUB
from klaud.sandbox.job import fresh_job, virtual_pace
from klaud.sandbox.red_run import SEVEN_RED, checks, contribute, run_checks
from klaud.sandbox.runs import Result, Task
from klaud.sandbox.scenarios import FAMILY, SCENARIOS
from tests.cli.process import klaud
from tests.honesty.description import OMITTED, Description, Exchange
from tests.honesty.gh import gh
from tests.honesty.test_quirks import awkward
from tests.install.repository import as_app
from tests.steering.people import DAY, MASTER, Person, use_capacity
from tests.story import staged

pytestmark = pytest.mark.slow

REPO = "/repos/o/r"


@pytest.fixture(scope="module")
def description():
    return Description()


class Witness:
    def __init__(self):
        self.exchanges = []
        self.routes, self.used = set(), set()

    async def __call__(self, request, reply):
        if not self.routes:
            self.routes = {
                _name(one) for one in request.app.router.routes() if one.method != "HEAD"
            }
        self.used.add(_name(request.match_info.route))
        if not request.path.startswith((*NOT_GITHUB, "/graphql")):
            version = request.headers.get("x-github-api-version", API_VERSION)
            sides = await request.read(), reply.status, reply.body or b"", version
            self.exchanges.append((request.method, request.path, (*request.query.items(),), *sides))


def _name(route):
    return f"{route.method} {route.resource and route.resource.canonical}"


async def scenarios(stage):
    for name in SCENARIOS:
        story = await stage(name)
        await story.until_ended(every=60)
    story = await stage("incompatible")
    await story.until_ended(every=60)
    await story.tick(31 * DAY)


async def layouts(stage):
    await (await stage(sample="later")).until_ended(every=60)
    story = await stage(sample="generic", most_memory=0.87)
    story.family = "otter-chat"
    await story.until_ended(every=60)


async def a_nightly(stage):
    story = await stage(contains=frozenset())
    nightly = "lmsysorg/sglang:nightly-dev-cu13-20260901-211ee642"
    old = story.world.families[FAMILY].image
    paths = [MASTER, *story.world.families[FAMILY].recipes]
    story.world.release(nightly)
    story.world.pulls.push(
        "main", {path: story.world.read(path).replace(old, nightly).encode() for path in paths}
    )
    assert (await story.tick()).skipped[FAMILY].key == "plan.lacks-commit"
    await story.tick()
    story.world.release("lmsysorg/sglang:v0.5.20-cu130")
    await story.tick(2 * DAY)


async def a_red_run(stage):
    world = (await stage()).world
    pull = contribute(world)
    for outputs in (SEVEN_RED, {"rust": None}):
        run = run_checks(world, pull, checks(outputs))
        command = "triage", "--run", run.id, "--comment"
        status, _, err = await klaud(*command, cwd=world.checkout, env=world.environment())
        assert (status, err) == (0, "")
    assert len(world.pulls.thread(pull.number)) == 1


async def commands_and_labels(stage):
    story = await stage()
    person = Person(story)
    await story.until_running("sweep")
    await person.says("/klaud stop")
    await story.tick(10)
    await person.says("/klaud resume")
    await Person(story, "sandbox-reader").says("/klaud stop")
    await person.labels(story.world.settings.labels.triage)
    await person.says_on_dashboard("/klaud help")
    await story.until_ended(every=60)
    story.world.pulls.merge(story.pull)
    await story.tick(10)
    assert story.record.outcome == "merged"


async def adoption(stage):
    story = await stage()
    world = story.world
    paths = [MASTER, *world.families[FAMILY].recipes]
    files = {path: world.read(path).replace("v0.5.17", "v0.5.19") for path in paths}
    files["perf-changelog.yaml"] = world.read("perf-changelog.yaml") + "\n- config-keys: [a]\n"
    pull = await Person(story).opens(files)
    await story.tick()
    await Person(story).labels("klaud", pull.number)
    assert (await story.until_ended(every=60)).outcome == "validated"


async def an_app_and_doctor(stage):
    world = (await stage()).world
    world.logins["default"] = "github-actions[bot]"
    world.installation.rules = ["non_fast_forward"]
    async with aiohttp.ClientSession() as session:
        app, pace = world.environment() | as_app(), virtual_pace(world)
        access = Access.from_environment(app)
        await run_pass(Services(session, access, world.settings, world.checkout, pace))
        for env in (world.environment(), world.environment("default"), app):
            assert [
                one async for one in examine(world.checkout, world.settings, env, session, pace)
            ]
        await session.post(f"{world.url}/_sandbox/advance", json={"minutes": 1})


async def capacity(stage):
    for source in ("runners", "clusters"):
        story = await stage()
        with pytest.MonkeyPatch.context() as patch:
            use_capacity(story, source, patch)
            await story.tick()
        assert story.record.pr


async def an_awkward_server(stage):
    story = await stage("flake")
    story.world.quirks = awkward()
    await story.until_ended(every=60)
    story.world.pulls.close(story.pull)
    await story.until(lambda: not story.branch_exists)


async def refusals(stage):
    world = (await stage()).world
    run = run_checks(
        world, contribute(world), [Task("lost", lambda job: Result(1, "failure", None))]
    )
    world.quirks.refuses_reruns = True
    async with fresh_job(world) as services:
        actions = services.github.actions
        assert await actions.run(1) is None
        await services.github.pulls.edit_comment(1, "Deleted")
        await actions.cancel(run.id)
        for world.quirks.lost_log_status in (404, 410):
            assert await actions.download_log(run.jobs[0].id, io.BytesIO(), 1) is None
        with pytest.raises(Refused):
            await actions.rerun_failed(run.id)
        with pytest.raises(Refused):
            await actions.dispatch("e2e-tests.yml", "no-such-branch", {})


async def other_endpoints(stage):
    world = (await stage()).world
    pull = contribute(world)
    run = run_checks(world, pull, checks({"rust": None}))
    world.statuses[pull.head] = {"licence": "success"}
    async with fresh_job(world) as services:
        github = services.github
        assert await github.actions.check_runs(pull.head)
        assert await github.actions.statuses(pull.head)
        await github.actions.rerun_job(run.jobs[0].id)
        await github.pulls.request_reviewers(pull.number, ["maintainer"])


async def githubs_command_line(stage):
    world = (await stage()).world
    run = run_checks(world, contribute(world), checks(SEVEN_RED))
    await gh(world, "run", "list", "--workflow", "pr.yml")
    await gh(world, "run", "rerun", run.id)
    await gh(world, "run", "cancel", run.id)
    await gh(world, "run", "view", "--job", run.jobs[0].id, "--attempt", 1, "--log")
    world.clock.advance(10)
    await gh(world, "run", "view", run.id, "--log")


STORIES = [
    scenarios,
    layouts,
    a_nightly,
    a_red_run,
    commands_and_labels,
    adoption,
    an_app_and_doctor,
    capacity,
    an_awkward_server,
    refusals,
    other_endpoints,
    githubs_command_line,
]


async def test_every_exchange_is_as_described_and_every_route_is_used(description):
    witness = Witness()
    async with AsyncExitStack() as stack:

        async def stage(*scenario, **options):
            story = await stack.enter_async_context(staged(*scenario, **options))
            story.world.witness = witness
            return story

        for tell in STORIES:
            await tell(stage)

    faults = {
        fault
        for method, path, query, *rest in set(witness.exchanges)
        for fault in description.faults(Exchange(method, path, dict(query), *rest))
    }
    print(len(witness.exchanges), "exchanges,", len(description.operations), "operations")
    assert sorted(faults) == []
    # The engines' own tests read upstream files.
    assert sorted(one for one in witness.routes - witness.used if "/_upstream/" not in one) == []
    assert description.excused == OMITTED.keys()


def sending(data):
    return {"sent": json.dumps(data).encode()}


@pytest.mark.parametrize(
    ("exchange", "fault"),
    [
        (Exchange("PUT", f"{REPO}/pulls"), "no operation"),
        (Exchange("GET", f"{REPO}/pulls/one", status=304), "not of type 'integer'"),
        (Exchange("GET", f"{REPO}/pulls", {"branch": "b"}, status=304), "unknown parameter"),
        (Exchange("GET", f"{REPO}/pulls", {"state": "merged"}, status=304), "is not one of"),
        (Exchange("GET", f"{REPO}/pulls", status=304, version="2026-03-10"), "API version"),
        (Exchange("GET", f"{REPO}/pulls", status=201), "undescribed status 201"),
        (Exchange("GET", f"{REPO}/labels", answered=b'[{"name": "a"}]'), "'id' is a required"),
        (Exchange("GET", f"{REPO}/labels", answered=b'[{"colour": ""}]'), "'colour' was unexp"),
        (Exchange("PATCH", f"{REPO}/pulls/1", **sending({"draft": 1}), status=404), "'draft' was"),
        (Exchange("POST", f"{REPO}/git/refs", **sending({"ref": "a"}), status=404), "'sha' is a"),
    ],
)
def test_each_kind_of_fault_is_caught(description, exchange, fault):
    assert any(fault in found for found in description.faults(exchange))
