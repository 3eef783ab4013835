"""Reads the scores in a results file of lm-evaluation-harness."""

from collections.abc import Iterator
from typing import Any

from klaud.recipes.yamlread import at
from klaud.results import fields

# A metric's key is `name,filter`. The first of these that a task has is its score.
PREFERRED = ("exact_match,strict-match", "exact_match,", "acc,", "acc_norm,", "pass@1,")


def is_lm_eval(document: Any) -> bool:
    is_shaped = isinstance(at(document, ["results"]), dict)
    return is_shaped and any(key in document for key in ("versions", "n-samples", "n-shot"))


def task_scores(document: Any) -> Iterator[tuple[str, float | None, float | None]]:
    """Each task's name, score and standard error. Tasks such as perplexity have none.

    A group's score stands for its subtasks': among dozens of them, one would drop by chance.
    """
    scored = {
        task: key
        for task, metrics in document["results"].items()
        if (key := _score_key(metrics, at(document, ["higher_is_better", task]) or {}))
    }
    groups = document.get("group_subtasks") or {}
    inside = {task for group in scored for task in groups.get(group) or () if task != group}
    for task, key in scored.items():
        if task not in inside:
            metrics, (name, comma, filters) = document["results"][task], key.partition(",")
            score = fields.fraction(metrics[key])
            stderr = fields.number(metrics.get(f"{name}_stderr{comma}{filters}"))
            samples = at(document, ["n-samples", task, "effective"])
            yield fields.clipped(task), score, stderr or fields.standard_error(score, samples)


def _score_key(metrics: dict[str, Any], higher_is_better: dict[str, Any]) -> str | None:
    preferred = (key for start in PREFERRED for key in metrics if f"{key},".startswith(start))
    others = (
        key
        for key, value in metrics.items()
        if higher_is_better.get(key.partition(",")[0]) and fields.fraction(value) is not None
    )
    return next(preferred, None) or next(others, None)
