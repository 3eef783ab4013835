"""Behaviour that differs between servers, or that nobody promises. klaud must work either way."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal


@dataclass
class Quirks:
    """docs/sandbox.md says what each switch does, and what klaud does about it."""

    # Runs
    dispatch_returns_run: bool = True
    dispatch_ignores_unknown_keys: bool = False
    listing_delay: timedelta = timedelta(seconds=5)
    runs_show_test_merge: bool = False
    reruns_copy_passed_jobs: bool = False
    latest_omits_passed_jobs: bool = False
    reruns_replace_artifacts: bool = False
    refuses_reruns: bool = False
    cancel_needs_force: bool = False

    # Logs
    logs_are_dirty: bool = False
    lost_log_status: Literal[404, 410] = 404
    hides_annotations: bool = False

    # Refs, pull requests and people
    has_update_refs: bool = True
    refuses_stale_workflows: bool = False
    refuses_pull_requests: bool = False
    relabelling_fires: bool = False
    viewer_has_suffix: bool = False
    readers_are_members: bool = False

    # Limits
    page_size: int = 100
    secondary_limits: bool = False
    unchanged_replies_are_free: bool = False

    # Registries
    tag_links: Literal["relative", "absolute", "none"] = "relative"
    blobs_redirect: bool = False
    stale_tokens_mislead: bool = False
    pulls_used_up: bool = False
