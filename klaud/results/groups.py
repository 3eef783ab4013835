"""A group's results: judged for each family, and shown as one table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import chain

from klaud.config.settings import Settings
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.recipes.family import Family
from klaud.recipes.groups import in_group, points_of, target_of
from klaud.recipes.jobnames import families_in
from klaud.results.comparison import Comparison
from klaud.results.expected import Expected
from klaud.results.measurements import Baseline, Remark, short


def parts_of(
    family: Family, expected: Expected, settings: Settings
) -> list[tuple[Family, Expected]]:
    """Return each family that the run must have results for, and what it must show."""
    if not family.members:
        return [(family, expected)]
    parts, owners = (
        [],
        {job.id: families_in(job.name, family, settings.jobs) for job in expected.jobs},
    )
    for member in family.members_with(expected.demanded):
        points, demanded = member.points, points_of(member, expected.demanded)
        if settings.results.format == "inferencex":
            # Its rows name no family, so two members' rows at one point count for both.
            keys = {point.key for point in points}
            for other in family.members_with(expected.demanded):
                if other is not member:
                    points += tuple(one for one in other.points if one.key in keys)
                    asked = points_of(other, expected.demanded)
                    demanded += tuple(one for one in asked if one.key in keys)
        image = expected.image and str(target_of(member, family, Image.parse(expected.image)))
        jobs = [job for job in expected.jobs if member.name in (owners[job.id] or family.names)]
        own = replace(expected, points=points, demanded=demanded, image=image, jobs=jobs)
        parts.append((member, own))
    return parts


def of_family(family: Family, each: Mapping[str, Comparison]) -> Comparison:
    """Return the family's comparison. A group's is made of its members', with its own point ids."""
    if not family.members:
        return each[family.name]
    renumbered = {}
    for member in (one for one in family.members if one.name in each):
        ids = {short(point.key): short(in_group(member, point).key) for point in member.points}
        # A family that lists no points has one, which stands for all of its rows.
        only = next(iter(ids.values())) if len(ids) == 1 else ""
        own = each[member.name]
        renumbered[member.name] = own.but(
            rows=tuple(row.but(id=ids.get(row.id, only)) for row in own.rows),
            missing=tuple(ids.get(one, only) for one in own.missing),
        )
    return merged(renumbered)


def for_each_member(
    group: Comparison, run: Comparison, judge: Callable[[Comparison, Comparison], Comparison]
) -> Comparison:
    """Judge each member again that the further run has measured."""
    return merged(
        {
            name: judge(own, run.members[name]) if name in run.members else own
            for name, own in group.members.items()
        }
    )


def merged(members: Mapping[str, Comparison]) -> Comparison:
    def messages(field: str) -> tuple[Message, ...]:
        return tuple(
            say("recipes.in-family", family=name, what=message)
            for name, own in members.items()
            for message in getattr(own, field)
        )

    every = list(members.values())
    checks = [own.engine for own in every if own.engine]
    shortfalls = {own.shortfall for own in every}
    return Comparison(
        full=all(own.full for own in every),
        expected=sum(own.expected for own in every),
        columns=tuple({one.name: one for own in every for one in own.columns}.values()),
        rows=tuple(
            row.but(label=f"{name} {row.label}", curve=f"{name} {row.curve}".strip())
            for name, own in members.items()
            for row in own.rows
        ),
        evals=tuple(
            row.but(label=f"{name} {row.label}")
            for name, own in members.items()
            for row in own.evals
        ),
        unproven=_remarks((name, own.unproven) for name, own in members.items()),
        uncompared=_remarks((name, own.uncompared) for name, own in members.items()),
        gaps=messages("gaps"),
        shortfall=next((one for one in ("wrong", "damaged", "lost") if one in shortfalls), None),
        missing=tuple(chain.from_iterable(own.missing for own in every)),
        regressions=messages("regressions"),
        notes=messages("notes"),
        unsettled=messages("unsettled"),
        confirmed=any(own.confirmed for own in every),
        regressed_overall=tuple({one: one for own in every for one in own.regressed_overall}),
        baseline_days=max((own.baseline_days for own in every if own.baseline_days), default=None),
        unread=max(own.unread for own in every),
        engine=max(checks, key=lambda one: one.verdict != "accepted", default=None),
        footnotes=tuple({str(one): one for own in every for one in own.footnotes}.values()),
        dataset_assumed=any(own.dataset_assumed for own in every),
        image_assumed=any(own.image_assumed for own in every),
        members=dict(members),
    )


def baseline_of(family: Family, each: Mapping[str, Baseline]) -> Baseline:
    """Return the family's baseline. A group's keeps its members', and shows them as one."""
    if not family.members:
        return each[family.name]
    every = list(each.values())
    measurements = tuple(
        one.but(label=f"{name} {one.label}")
        for name, own in each.items()
        for one in own.measurements
    )
    return Baseline(
        image=family.image,
        date=min((own.date for own in every if own.date), default=None),
        runs=tuple({run: run for own in every for run in own.runs}),
        sources=tuple({source: source for own in every for source in own.sources}),
        columns=tuple({one.name: one for own in every for one in own.columns}.values()),
        measurements=measurements,
        scores=tuple(
            one.but(label=f"{name} {one.label}") for name, own in each.items() for one in own.scores
        ),
        misses=_remarks((name, own.misses) for name, own in each.items()),
        image_assumed=any(own.image_assumed for own in every),
        note=None if measurements else every[0].note,
        members=dict(each),
    )


def _remarks(each: Iterable[tuple[str, Iterable[Remark]]]) -> tuple[Remark, ...]:
    """Return each reason once, with the points of every member that it applies to."""
    found: dict[str, Remark] = {}
    for name, own in each:
        for remark in own:
            earlier = found.get(key := repr(remark.reason), remark.but(points=()))
            points = (*earlier.points, *(f"{name} {point}" for point in remark.points))
            found[key] = earlier.but(points=points)
    return tuple(found.values())
