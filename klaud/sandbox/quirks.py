"""Behaviour that differs between servers, or that nobody promises. klaud must work either way."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal


@dataclass
class Quirks:
    """The defaults are what github.com is known to do, awkward habits included."""

    dispatch_returns_run: bool = True
    """Off, asking for the run's id gives 422, as on Enterprise Server."""
    dispatch_ignores_unknown_keys: bool = False
    """That request gives 204 instead."""
    dispatches_have_a_bad_matrix: bool = False
    """A dispatched run fails though no job did, as when one matrix cannot be evaluated."""
    listing_delay: timedelta = timedelta(seconds=5)
    """New runs are listed this late."""
    listings_forget: bool = True
    """Half an hour after a filtered listing first shows a run, it omits it for 90 minutes."""
    rerun_listing_delay: timedelta = timedelta(minutes=2)
    """A rerun's jobs are listed this late. Until then the earlier attempt's are."""
    queue_limit: timedelta | None = timedelta(hours=24)
    """A job that has waited this long for a runner is cancelled."""
    runs_show_test_merge: bool = False
    """A pull request's run names its test merge, not its head."""
    reruns_copy_passed_jobs: bool = False
    """A rerun lists passed jobs again, under new ids."""
    latest_omits_passed_jobs: bool = False
    """`filter=latest` leaves them out."""
    whole_reruns_rename_jobs: bool = True
    """Rerunning a whole run works out its matrix again, so jobs can get other names."""
    reruns_replace_artifacts: bool = False
    """A rerun's artifact replaces one of the same name."""
    refuses_reruns: bool = False
    """Any rerun gives 403."""
    reruns_need_a_failure: bool = False
    """Rerunning the failed jobs of a run that was only cancelled gives 403."""
    cancel_needs_force: bool = False
    """Cancelling a live run gives 409 unless it is forced."""
    refuses_cancels: bool = False
    """Forcing it gives 409 too."""
    cancelled_jobs_stay_queued: bool = True
    """A job that is cancelled before it starts reads `queued` for ever, in a completed run."""

    logs_are_dirty: bool = False
    """Logs have a BOM, CRLF and bad UTF-8."""
    lost_log_status: Literal[404, 410] = 404
    hides_annotations: bool = False
    """Annotations give 403."""

    has_update_refs: bool = True
    """Off, GraphQL cannot delete a branch at a given commit."""
    refuses_stale_workflows: bool = False
    """A push is refused if its workflow files are not the default branch's."""
    refuses_workflow_merges: bool = False
    """A push is refused if it changes a branch's workflow files at all, even by a merge."""
    refuses_pull_requests: bool = False
    """Opening one gives 403."""
    relabelling_fires: bool = False
    """Adding a label that is there fires an event."""
    viewer_has_suffix: bool = False
    """GraphQL's login ends in `[bot]`."""
    readers_are_members: bool = False
    """A reader's `author_association` is `MEMBER`."""

    page_size: int = 100
    secondary_limits: bool = False
    """900 points and 80 writes a minute, and 500 writes an hour, are enforced."""
    unchanged_replies_are_free: bool = False
    """A 304 costs no points."""

    tag_links: Literal["relative", "absolute", "none"] = "relative"
    """The form of a registry's `Link` header."""
    blobs_redirect: bool = False
    """Blobs come from a host that refuses the token."""
    stale_tokens_mislead: bool = False
    """An expired token draws a realm that refuses anonymous use, as on nvcr.io."""
    pulls_used_up: bool = False
    """Reading a manifest gives 429."""
