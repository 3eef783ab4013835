"""Holds exchanges with the sandbox against GitHub's OpenAPI description."""

import json
import re
from dataclasses import dataclass, field
from functools import cache

from openapi_schema_validator import OAS30Validator, oas30_format_checker

from klaud.github.replies import API_VERSION
from tests import tools

# Their values may hold slashes.
LONG_PARAMETERS = ("ref", "path", "basehead", "branch")
MISSING = "What was deleted answers 404 on every route."
OMITTED = {
    ("actions/get-workflow-run", 404): MISSING,
    ("issues/update-comment", 404): MISSING,
    ("actions/download-job-logs-for-workflow-run", 404): "A running or lost job has no log.",
    ("actions/download-job-logs-for-workflow-run", 410): "Logs expire, as artifacts do.",
    ("actions/create-workflow-dispatch", 422): "Reported for unknown refs, inputs and keys.",
    ("actions/re-run-workflow-failed-jobs", 403): "Reported while it runs, and after a month.",
    ("checks/list-annotations", 403): "Any route refuses a token that lacks its permission.",
}
"""Real errors that the description leaves out, each with why the sandbox gives it."""


@dataclass(frozen=True)
class Exchange:
    method: str
    path: str
    query: dict = field(default_factory=dict)
    sent: bytes = b""
    status: int = 200
    answered: bytes = b""
    version: str = API_VERSION


class Description:
    def __init__(self):
        self._document = json.loads(tools.download("openapi/api.github.com.json").read_bytes())
        _prepare(self._document)
        self._operations = [
            (method.upper(), _pattern(template), operation)
            # Fixed words come before parameters: /issues/comments is not issue "comments".
            # So do longer paths: /commits/{ref}/status is not the commit "main/status".
            for template, methods in sorted(
                self._document["paths"].items(), key=lambda p: p[0] + "~"
            )
            for method, operation in methods.items()
        ]
        self.operations = set()
        self.excused = set()

    def faults(self, exchange):
        for method, pattern, operation in self._operations:
            if method == exchange.method and (match := pattern.fullmatch(exchange.path)):
                name = operation["operationId"]
                self.operations.add(name)
                found = [
                    *self._of_parameters(operation, "path", match.groupdict()),
                    *self._of_parameters(operation, "query", exchange.query),
                    *self._of_request(operation, exchange),
                    *self._of_reply(operation, exchange),
                ]
                return [f"{name}: {fault}" for fault in found]
        return [f"no operation {exchange.method} {exchange.path}"]

    def _of_parameters(self, operation, place, given):
        parameters = map(self._resolved, operation.get("parameters", []))
        declared = {one["name"]: one for one in parameters if one["in"] == place}
        for name in declared.keys() | given.keys():
            if name not in declared:
                yield f"unknown parameter {name}"
            elif name in given:
                schema = self._resolved(declared[name]["schema"])
                # Its schema says a date, and its prose a search for dates.
                text = given[name].removeprefix(">=") if name == "created" else given[name]
                value = _typed(text, schema.get("type"))
                yield from self._errors(schema, value, name)
            elif declared[name].get("required"):
                yield f"missing parameter {name}"

    def _of_request(self, operation, exchange):
        body = operation.get("requestBody", {})
        if exchange.version != API_VERSION:
            yield f"API version {exchange.version}"
        if exchange.sent and not body:
            yield "takes no body"
        elif exchange.sent:
            schema = body["content"]["application/json"]["schema"]
            data = json.loads(exchange.sent)
            # GitHub still takes the bare list that PyGithub, the tests' maintainer, sends.
            if operation["operationId"] == "issues/add-labels" and isinstance(data, list):
                data = {"labels": data}
            yield from self._errors(schema, data, "request")
        elif body.get("required"):
            yield "needs a body"

    def _of_reply(self, operation, exchange):
        status, key = exchange.status, (operation["operationId"], exchange.status)
        if status == 304 and exchange.method == "GET":
            # GitHub documents conditional requests once, for all routes.
            described = {}
        elif str(status) in operation["responses"]:
            described = self._resolved(operation["responses"][str(status)])
        elif key in OMITTED:
            self.excused.add(key)
            described = self._document["components"]["responses"]["not_found"]
        else:
            yield f"undescribed status {status}"
            return
        if content := described.get("content", {}).get("application/json"):
            yield from self._errors(content["schema"], json.loads(exchange.answered), "reply")
        elif exchange.answered and status < 400:
            yield f"a {status} has no body"

    def _errors(self, schema, value, what):
        whole = {**schema, "components": self._document["components"]}
        for error in OAS30Validator(whole, format_checker=oas30_format_checker).iter_errors(value):
            for cause in error.context or [error]:
                place = re.sub(r"\[\d+\]", "[]", cause.json_path.removeprefix("$"))
                yield f"{what}{place}: {cause.message[-150:]}"

    def _resolved(self, node):
        if "$ref" not in node:
            return node
        _, _, kind, name = node["$ref"].split("/")
        return self._document["components"][kind][name]


def _prepare(node, is_part=False):
    """Forbids extra fields, which would let a misspelt one pass, and reads `nullable` as meant."""
    if isinstance(node, list):
        for child in node:
            _prepare(child, is_part)
    elif isinstance(node, dict):
        for key, child in node.items():
            # The schemas of rules are only ever used as parts.
            _prepare(child, is_part=key == "allOf" or key.startswith("repository-rule-"))
        # The validator would demand this field of a list too.
        node.pop("discriminator", None)
        # A part of a combination names only its own share of the fields.
        if node.get("type") == "object" and node.get("properties") and not is_part:
            node["properties"] = {name: {} for name in node.get("required", [])} | node[
                "properties"
            ]
            node.setdefault("additionalProperties", False)
        if node.get("nullable") is True and node.keys() & {"enum", "allOf", "anyOf", "oneOf"}:
            rest = {key: node.pop(key) for key in list(node) if key != "nullable"}
            node.clear()
            node["anyOf"] = [{"enum": [None]}, rest]


@cache
def _pattern(template):
    def group(name):
        return f"(?P<{name[1].replace('-', '_')}>{'.+' if name[1] in LONG_PARAMETERS else '[^/]+'})"

    return re.compile(re.sub(r"\{([\w-]+)\}", group, template))


def _typed(text, kind):
    if kind == "integer" and text.isdecimal():
        return int(text)
    return {"true": True, "false": False}.get(text, text) if kind == "boolean" else text
