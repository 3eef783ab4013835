"""What people have asked of one bump."""

from typing import Literal

from klaud.messages import Message
from klaud.triage.failure import Failure
from klaud.values import Value


class Steering(Value):
    adopted: bool = False
    """The pull request is someone else's: its title, body, branch and state are theirs."""
    may_push: bool = False
    """On an adopted pull request, a maintainer has allowed klaud's commits."""
    request: str | None = None
    """The command that asked for this bump."""
    obeyed: tuple[str, ...] = ()
    """The keys of the orders that this bump has obeyed."""

    halt: Literal["command", "label", "withdrawn"] | None = None
    """Stopped by `stop`, by the removal of the sweep label, or of the adoption label."""
    idle: bool = False
    """Every run has ended since the halt."""
    retry: bool = False
    """The run's unfinished jobs go again as soon as it has ended."""
    resumed: bool = False
    """Whoever cancelled the run, a maintainer has since asked klaud to go on."""
    rebase: bool = False
    relabel: bool = False
    """The sweep label must come off, so that adding it starts a new sweep."""
    control: bool = False
    """A maintainer asked for a run of the old image."""
    bisect: bool = False
    """A maintainer asked for a search for the first bad image."""
    cannot_push: bool = False
    """GitHub refused to let klaud merge the default branch, so it tries again only on request."""
    reviewers_asked: bool = False
    accepted_by: str | None = None
    """Who accepted the regression."""
    label: str | None = None
    """The sweep label that a maintainer chose."""
    stalled: tuple[Failure, ...] = ()
    """The jobs for which klaud is cancelling the current run."""
    notices: dict[str, Message] = {}
    """Waits that get a comment, since an edit of the body notifies nobody. By post key."""

    def restarted(self) -> "Steering":
        """Clear what concerned the run that a launch or a rerun has just replaced."""
        return self.but(retry=False, resumed=False, stalled=())
