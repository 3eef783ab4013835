"""Whether the token and the repository's settings let klaud work."""

import shlex
from collections.abc import Iterable, Iterator

from klaud.config.settings import Settings
from klaud.github.git import WORKFLOWS
from klaud.install import workflows
from klaud.install.account import Account, Remote
from klaud.install.findings import Finding, fail, ok, some, warn
from klaud.messages import say
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.recipes.workflows import workflow_path

DEFAULT_TOKEN = "github-actions[bot]"
LEVELS = ("none", "read", "write", "admin")
FEW_REQUESTS = 200
# The kinds of ruleset rule that stop a direct push, the making of a branch, or its removal.
STOPS_WRITES = frozenset(
    {"creation", "update", "pull_request", "required_status_checks", "required_deployments"}
    | {"merge_queue", "workflows", "code_scanning"}
)


def needed(settings: Settings) -> dict[str, str]:
    """The permissions that this config needs, as GitHub's API spells them."""
    rights = dict.fromkeys(["actions", "contents", "issues", "pull_requests"], "write")
    runners = {"administration": "read"} if settings.capacity.source == "runners" else {}
    statuses = {"statuses": "read"} if settings.sweep.trigger == "checks" else {}
    return rights | {"checks": "read"} | statuses | runners


def check_token(settings: Settings, account: Account) -> Iterator[Finding]:
    if account.login != DEFAULT_TOKEN:
        yield ok("token", say("doctor.login", login=account.login, kind=say(_kind(account))))
    elif settings.sweep.trigger != "dispatch":
        yield fail("token", say("doctor.default-token"))
    else:
        yield warn("token", say("doctor.default-token-dispatch"))
    if account.requests_left is not None and account.requests_left < FEW_REQUESTS:
        yield warn("token", say("doctor.few-requests", count=account.requests_left))


def _kind(account: Account) -> str:
    return f"doctor.kind-{account.kind}"


def check_permissions(settings: Settings, account: Account, remote: Remote) -> Iterator[Finding]:
    rights = needed(settings)
    lacking = account.unreadable
    if account.kind == "app":
        lacking = [
            name
            for name, level in rights.items()
            if LEVELS.index(account.granted.get(name, "none")) < LEVELS.index(level)
        ]
    enough_scopes = {"repo"} if remote.private else {"repo", "public_repo"}
    if lacking:
        yield fail("permissions", say("doctor.lacking", rights=_spelled(rights, lacking)))
    elif account.kind in ("classic", "fine-grained") and not account.can_push:
        yield fail("permissions", say("doctor.reader", login=account.login, name=remote.name))
    elif account.kind == "classic" and not enough_scopes & set(account.scopes):
        yield fail("permissions", say("doctor.no-scope"))
    elif account.kind in ("app", "classic"):
        yield ok("permissions", say("doctor.permitted"))
    else:
        # GitHub offers a fine-grained token no `checks` permission.
        offered = [name for name in rights if name != "checks" or account.kind == "installation"]
        yield warn("permissions", say("doctor.unlisted-rights", rights=_spelled(rights, offered)))
    if account.kind == "fine-grained" and remote.private:
        yield warn("permissions", say("doctor.no-checks"))
    if account.kind == "installation" and account.login != DEFAULT_TOKEN:
        yield warn("permissions", say("doctor.one-hour"))


def check_workflow_pins(account: Account, families: Iterable[Family]) -> Iterator[Finding]:
    """Checks the further permission that GitHub asks for a change to a workflow file."""
    paths = {path for family in families for path in (family.file, *family.recipes)}
    files = some(sorted(path for path in paths if path.startswith(WORKFLOWS)))
    if not files:
        return
    if account.granted.get("workflows") == "write" or "workflow" in account.scopes:
        yield ok("permissions", say("doctor.workflow-pins", files=files))
    elif account.kind in ("app", "classic") or account.login == DEFAULT_TOKEN:
        yield fail("permissions", say("doctor.no-workflows-right", files=files))
    else:
        yield warn("permissions", say("doctor.unlisted-workflows-right", files=files))


def check_rules(account: Account, remote: Remote, state_branch: str) -> Iterator[Finding]:
    """Finds rulesets that would refuse klaud's writes to its own branches."""
    # GitHub signs the commits of an App, but not those of a personal token.
    stopping = STOPS_WRITES | (
        set() if account.login.endswith("[bot]") else {"required_signatures"}
    )
    for branch, rules in remote.rules.items():
        if found := sorted(stopping.intersection(rules)):
            yield fail("repository", say("doctor.ruleset", branch=branch, rules=some(found)))
        elif "deletion" in rules and branch != state_branch:
            yield warn("repository", say("doctor.undeletable", branch=branch))


def _spelled(rights: dict[str, str], names: list[str]) -> str:
    return some(f"{name.replace('_', ' ').capitalize()}: {rights[name]}" for name in names)


def check_repository(settings: Settings, remote: Remote, config_blob: str) -> Iterator[Finding]:
    if remote.archived:
        yield fail("repository", say("doctor.archived", name=remote.name))
    if settings.dashboard.enabled and not remote.has_issues:
        yield fail("repository", say("doctor.no-issues"))
    if remote.lacks_runner:
        yield warn("repository", say("doctor.no-runner"))
    if remote.config_blob == config_blob:
        yield ok("repository", say("doctor.pushed", branch=remote.default_branch))
    else:
        yield warn("repository", say("doctor.config-unpushed", branch=remote.default_branch))


def check_enabled(settings: Settings, remote: Remote, files: Files) -> Iterator[Finding]:
    """Checks that each workflow is on the default branch, and that GitHub has it turned on."""
    if remote.workflows is None:
        return
    benchmarks = [
        workflow_path(how.workflow) for how in workflows.benchmark_workflows(settings).values()
    ]
    for path in filter(files.exists, dict.fromkeys([*benchmarks, workflows.MAIN, workflows.WAKE])):
        state, file = remote.workflows.get(path), path.rpartition("/")[2]
        if state is None:
            unpushed = say("doctor.unpushed", path=path, branch=remote.default_branch)
            yield (fail if path in benchmarks else warn)("workflow", unpushed)
        elif state != "active":
            yield fail("workflow", say("doctor.disabled", file=file, state=state))


def check_labels(settings: Settings, remote: Remote) -> Iterator[Finding]:
    if remote.labels is None:
        return
    labels, sweep = settings.labels, settings.sweep
    wanted = [labels.adopt, labels.triage, labels.handoff]
    wanted += [sweep.label] if sweep.trigger == "label" else []
    present = {label.casefold() for label in remote.labels}
    if missing := [label for label in wanted if label.casefold() not in present]:
        commands = "; ".join(f"gh label create {shlex.quote(label)}" for label in missing)
        yield warn("labels", say("doctor.no-labels", labels=some(missing), commands=commands))
    else:
        yield ok("labels", say("doctor.labels", labels=some(wanted)))
