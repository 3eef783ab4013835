"""People who use GitHub through PyGithub, a client that shares no code with klaud's."""

import asyncio

import github

from klaud.config.load import CONFIG_PATH
from klaud.sandbox.world import REPOSITORY

MASTER = "configs/nvidia-master.yaml"
SWEEP = "full-sweep-fail-fast"
WREN = "wren-fp8-b200-vllm"
WREN_IMAGE = "vllm/vllm-openai:v0.28.0"
DAY = 24 * 60


class Person:
    """Acts on the story's pull request unless told another number."""

    def __init__(self, story, token="sandbox-maintainer"):
        self.story = story
        self._token = token

    async def says(self, text, on=None):
        """Comments, lets one pass run, and returns klaud's replies to that comment."""
        comment = await self.comments(text, on)
        await self.story.tick(1)
        return "".join(replies(self.story, comment))

    async def comments(self, text, on=None):
        number = on or self.story.record.pr
        return await self._does(lambda repo: repo.get_issue(number).create_comment(text).id)

    async def says_on_dashboard(self, text):
        return await self.says(text, self.story.ledger.desk.dashboard)

    async def labels(self, name, on=None):
        number = on or self.story.record.pr
        await self._does(lambda repo: repo.get_pull(number).add_to_labels(name))

    async def unlabels(self, name, on=None):
        number = on or self.story.record.pr
        await self._does(lambda repo: repo.get_pull(number).remove_from_labels(name))

    async def closes(self, on=None):
        number = on or self.story.record.pr
        await self._does(lambda repo: repo.get_pull(number).edit(state="closed"))

    async def opens(self, files, branch="theirs", draft=False):
        world = self.story.world
        world.pulls.move_branch(branch, world.pulls.main)
        world.pulls.push(branch, {path: text.encode() for path, text in files.items()})
        number = await self._does(
            lambda repo: (
                repo.create_pull("main", branch, title="Mine", body="My words", draft=draft).number
            )
        )
        return world.pulls.all[number]

    async def _does(self, act):
        def call():
            with github.Github(
                auth=github.Auth.Token(self._token),
                base_url=self.story.world.url,
                retry=None,
                seconds_between_requests=None,
                seconds_between_writes=None,
            ) as client:
                return act(client.get_repo(REPOSITORY))

        return await asyncio.to_thread(call)


def replies(story, comment):
    marker = f"<!-- klaud:reply:{comment} -->"
    return [c.body for c in story.world.pulls.comments.values() if c.body.startswith(marker)]


def dashboard(story):
    [issue] = story.world.pulls.issues.values()
    return issue.body


def statuses(pull):
    return [label for label in pull.labels if label.startswith("klaud:")]


def add_families(story, count, runner="b200"):
    """Copies of the small family, named wren0…, with a newer image to go to."""
    master = story.world.read(MASTER)
    entry = master[master.index(f"{WREN}:") :].replace("runner: b200", f"runner: {runner}")
    copies = "".join(entry.replace("wren", f"wren{number}") for number in range(count))
    story.world.pulls.push("main", {MASTER: (master + copies).encode()})
    story.world.first_commit = story.world.pulls.main
    story.world.families = story.world.workflows.families(story.world.pulls.main)
    story.world.release(WREN_IMAGE)


def use_capacity(story, source, monkeypatch):
    """Points klaud at one of the sandbox's sources: `clusters`, `scheduler` or `runners`."""
    monkeypatch.setenv("KLAUD_CAPACITY_KEY", "sandbox-capacity")
    section = f"{{source: status, url: '{story.world.url}/_capacity/{source}'}}"
    with (story.world.checkout / CONFIG_PATH).open("a") as config:
        config.write(f"capacity: {'{source: runners}' if source == 'runners' else section}\n")
