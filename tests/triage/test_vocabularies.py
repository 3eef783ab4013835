from pathlib import Path

import pytest
import yaml

from tests.triage.jobs import step, triage

FILE = Path(__file__).parents[2] / "fixtures/triage/vocabularies.yml"
SOURCES = yaml.safe_load(FILE.read_bytes())


@pytest.mark.parametrize("source", SOURCES)
def test_each_message_of_an_error_table_gets_its_verdict(source):
    table = dict(SOURCES[source])
    form = table.pop("form")

    wrong = {}
    for want, messages in table.items():
        for message in messages:
            failure = triage(step(form.format(message)))
            if not f"{failure.verdict} {failure.category}".startswith(want):
                wrong[message] = failure.rule

    assert wrong == {}
