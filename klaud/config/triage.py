"""How failed jobs are read."""

from klaud.config.section import Pattern, Section


class Triage(Section):
    log_artifacts: Pattern = "log"
    """Matches the names of artifacts that hold logs."""
