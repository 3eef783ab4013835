from pathlib import Path

import pytest
import yaml

from tests.triage.jobs import step, triage

FIXTURES = Path(__file__).parents[2] / "fixtures/triage"
SOURCES = yaml.safe_load((FIXTURES / "categories.yml").read_bytes())
# Each source's own list, with model-labelled sides. An entry's fields fill each of the `forms`.
TABLES = {
    f"{file.stem}: {name}": table
    for file in sorted(FIXTURES.glob("vocabularies/*.yml"))
    for name, table in yaml.safe_load(file.read_bytes()).items()
}


def triaged(table, side):
    for entry in table.get(side, ()):
        fields = entry if isinstance(entry, list) else [entry]
        for form in table["forms"]:
            output = form.format(*fields)
            yield output, triage(step(output))


@pytest.mark.parametrize("source", SOURCES)
def test_a_common_message_gets_its_category(source):
    table = dict(SOURCES[source])
    form = table.pop("form")

    wrong = {}
    for want, messages in table.items():
        for message in messages:
            failure = triage(step(form.format(message)))
            if not f"{failure.verdict} {failure.category}".startswith(want):
                wrong[message] = failure.rule

    assert wrong == {}


@pytest.mark.parametrize("name", TABLES)
def test_an_entry_that_names_a_side_gets_that_verdict(name):
    wrong = {
        output: failure.rule
        for side in ("infra", "code")
        for output, failure in triaged(TABLES[name], side)
        if failure.verdict != side
    }

    assert wrong == {}


@pytest.mark.parametrize("name", [name for name in TABLES if "either" in TABLES[name]])
def test_an_entry_that_names_no_side_gets_no_firm_verdict(name):
    results = triaged(TABLES[name], "either")

    assert {output: one.rule for output, one in results if one.confidence == "firm"} == {}
