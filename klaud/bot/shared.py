"""What the turns of one pass share, so that each thing is asked for once."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from klaud.bot.context import Context
from klaud.capacity import source
from klaud.github.pulls import PullRequest
from klaud.messages import Message
from klaud.recipes.family import Family

READING_LASTS = timedelta(minutes=1)


@dataclass
class Shared:
    pulls: dict[int, PullRequest]
    """The open ones as the pass began, by number."""
    syncs: int
    """How many more conflicts of validated pull requests this pass may take up."""
    rechecks: frozenset[str] = frozenset()
    """The validated bumps whose tag and sweep this pass reads again, by id."""
    running: dict[str, float] = field(default_factory=dict)
    """Node-hours so far of each bump's current run. Storing them would make every pass write."""
    _reading: tuple[datetime, source.Reading] | None = None

    async def lack(self, context: Context, family: Family) -> Message | None:
        """Why this family's clusters have no room, if they have none."""
        if not self._reading or context.now - self._reading[0] > READING_LASTS:
            config, session = context.settings.capacity, context.services.session
            reading = await source.read(config, session, context.github)
            self._reading = context.now, reading
        return self._reading[1].lack(family.clusters)

    def launched(self) -> None:
        """The last reading no longer tells what is free."""
        self._reading = None
