"""One bump's record in one pass. It is saved before each write."""

from klaud.bot.context import Context
from klaud.bot.writes.effects import EFFECTS
from klaud.bot.writes.once import once
from klaud.records.bump import Bump, Intent
from klaud.records.desk import Lease


class Journal:
    def __init__(self, context: Context, record: Bump, stored: bool) -> None:
        self.context = context
        self.record = record
        self._saved = record if stored else None

    async def save(self, record: Bump | None = None) -> None:
        """Store the record, or a new version of it. Raise Stale if another pass got there first."""
        self.record = record or self.record
        if self.record != self._saved:
            await self.context.services.store.save(self.record)
            self._saved = self.record

    async def once(self, name: str, key: str = "", job: int | None = None) -> None:
        """Perform an effect that must happen at most once."""
        context, bump, effect, now = self.context, self.record, EFFECTS[name], self.context.now
        intent = Intent(effect=name, key=key, job=job, at=now, expires=now, holder="")

        async def store(lease: Lease | None) -> bool:
            await self.save(bump.but(intent=lease and intent.but(**dict(lease))))
            return True

        done = await once(
            context,
            None,
            store,
            write=lambda: effect.perform(context, bump, intent),
            find=lambda: effect.find(context, bump, intent),
        )
        self.record = done or self.record

    async def settle(self) -> bool:
        """Resolve an earlier pass's intent. Return False while its effect may be on its way."""
        if not (intent := self.record.intent):
            return True
        found = await EFFECTS[intent.effect].find(self.context, self.record, intent)
        if not found and self.context.now < intent.expires:
            return False
        self.record = (found or self.record).but(intent=None)
        return True
