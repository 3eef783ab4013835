"""The fields that GitHub always sends and the sandbox does not simulate.

They are most of a reply's bytes. A shape holds only a mark for them, and `fill` splices in their
ready-made JSON, so a listing is cheap to build and a 304 never pays for them.
"""

import json
import re
from typing import Any

LINK = "about:blank"
LONG_AGO = "2020-01-01T00:00:00Z"
# Quotes inside a JSON string are escaped, so nobody's text can look like a mark.
MARK = re.compile(rb'"\$(\d+)": 0')
_fragments: list[bytes] = []


def fill(body: bytes) -> bytes:
    return MARK.sub(lambda mark: _fragments[int(mark[1])], body)


def _mark(
    links: str = "", nulls: str = "", zeros: str = "", no: str = "", **others: Any
) -> dict[str, Any]:
    fields = {f"{name}_url": LINK for name in links.split()} | others
    for names, value in ((nulls, None), (zeros, 0), (no, False)):
        fields |= dict.fromkeys(names.split(), value)
    _fragments.append(fill(json.dumps(fields).encode())[1:-1])
    return {f"${len(_fragments) - 1}": 0}


USER = _mark(
    "avatar events followers following gists html organizations received_events repos starred "
    "subscriptions",
    nulls="gravatar_id",
    no="site_admin",
    node_id="U",
    url=LINK,
)
DATES = _mark(created_at=LONG_AGO, updated_at=LONG_AGO)
PROFILE = DATES | _mark(
    nulls="bio blog company email hireable location name",
    zeros="followers following public_gists public_repos",
    user_view_type="public",
)
MINIMAL_REPOSITORY = _mark(
    "archive assignees blobs branches collaborators comments commits compare contents contributors "
    "deployments downloads events forks git_commits git_refs git_tags hooks issue_comment "
    "issue_events issues keys labels languages merges milestones notifications pulls releases "
    "stargazers statuses subscribers subscription tags teams trees",
    nulls="description",
    no="private",
)
REPOSITORY = DATES | _mark(
    "clone git ssh svn",
    nulls="homepage language license mirror_url",
    zeros="forks forks_count open_issues open_issues_count size stargazers_count "
    "watchers watchers_count",
    no="archived disabled has_discussions has_downloads has_pages has_projects has_wiki",
    has_issues=True,
    pushed_at=LONG_AGO,
)
REPOSITORY_DETAIL = _mark(zeros="network_count subscribers_count")
LABEL = _mark(
    nulls="archived_at archived_by",
    no="default",
    color="ededed",
    description="",
    node_id="LA",
    url=LINK,
)
ISSUE = _mark(
    "comments events labels repository", nulls="assignee milestone", zeros="comments", no="locked"
)
PULL = _mark(
    "comments commits diff patch review_comment review_comments statuses",
    nulls="assignee auto_merge merge_commit_sha milestone",
    no="locked",
    _links={
        name: {"href": LINK}
        for names in ("comments commits html issue self statuses", "review_comment review_comments")
        for name in names.split()
    },
)
PULL_DETAIL = _mark(
    nulls="merged_by",
    zeros="additions changed_files comments commits deletions review_comments",
    no="maintainer_can_modify",
)
CHANGED_FILE = _mark("blob contents raw", nulls="sha", zeros="additions changes deletions")
CONTENT = _mark(
    nulls="download_url git_url html_url",
    url=LINK,
    _links={"git": None, "html": None, "self": LINK},
)
GIT_OBJECT = _mark(node_id="G", url=LINK)
COMMIT = _mark(
    "html",
    verification={"verified": False, "reason": "unsigned"}
    | dict.fromkeys(["signature", "payload", "verified_at"]),
)
COMPARISON = _mark("diff html patch permalink", url=LINK)
COMPARED_COMMIT = GIT_OBJECT | _mark("comments html", nulls="author committer", parents=[])
COMMIT_DETAIL = _mark(
    nulls="author committer", zeros="comment_count", tree={"sha": "", "url": LINK}, url=LINK
)
RUN = _mark("artifacts cancel check_suite logs rerun workflow")
JOB = _mark("check_run", nulls="runner_group_id runner_group_name runner_id")
ANNOTATION = _mark(
    nulls="end_column raw_details start_column title",
    blob_href=LINK,
    path=".github",
    start_line=1,
    end_line=1,
)
APP = DATES | _mark("external html", nulls="description", events=[], node_id="A")
CHECK_RUN = _mark(
    nulls="external_id",
    output=_mark("annotations", nulls="summary text title", zeros="annotations_count"),
    pull_requests=[],
)
STATUS = DATES | _mark(nulls="avatar_url description", node_id="SC", url=LINK)
INSTALLATION = DATES | _mark(
    "access_tokens html repositories",
    nulls="account single_file_name suspended_at suspended_by",
    events=[],
    repository_selection="selected",
    target_id=1,
    target_type="Organization",
)
