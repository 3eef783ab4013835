"""One record in one pass: saves it before each write, and guards unsafe effects with a lease."""

from datetime import timedelta

from klaud.bot.context import Context
from klaud.bot.effects import EFFECTS
from klaud.github.errors import RateLimited, Refused, Unanswered
from klaud.records.bump import Bump, Intent

# Longer than a write can take with all its waits, and than GitHub takes to list its effect.
LEASE = timedelta(minutes=10)


class Journal:
    def __init__(self, context: Context, record: Bump, stored: bool) -> None:
        self.context = context
        self.record = record
        self._saved = record if stored else None

    @property
    def unsaved(self) -> bool:
        return self.record != self._saved

    async def save(self) -> None:
        """Raises Stale if another pass got there first."""
        if self.unsaved and not self.context.dry_run:
            await self.context.services.store.save(self.record)
            self._saved = self.record

    async def once(self, effect: str, key: str = "") -> None:
        """Performs an effect that must happen at most once."""
        now = self.context.now
        holder = self.context.services.holder
        intent = Intent(effect=effect, key=key, at=now, expires=now + LEASE, holder=holder)
        self.record = self.record.but(intent=intent)
        await self.save()
        try:
            self.record = await EFFECTS[effect].perform(self.context, self.record, intent)
        except Unanswered:
            if not await self.settle():
                raise
        except (Refused, RateLimited):
            self.record = self.record.but(intent=None)
            raise
        self.record = self.record.but(intent=None)

    async def settle(self) -> bool:
        """Resolves an open intent. False while its effect may still be on its way."""
        intent = self.record.intent
        if not intent:
            return True
        found = await EFFECTS[intent.effect].find(self.context, self.record, intent)
        if not found and self.context.now < intent.expires:
            return False
        self.record = (found or self.record).but(intent=None)
        return True
