"""One job's logs to one verdict."""

import re
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import IO

import yaml

from klaud.triage.failure import Evidence, Failure

LONGEST_QUOTE = 500
RULES = yaml.safe_load((files("klaud.triage") / "rules.yml").read_bytes())


def logs_in(name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """The file itself, or each file inside it if it is an archive."""
    if name.endswith(".zip"):
        with zipfile.ZipFile(stream) as archive:
            for member in archive.namelist():
                yield from logs_in(f"{name}/{member}", archive.open(member))
    elif name.endswith(".tar.gz"):
        with tarfile.open(fileobj=stream, mode="r|gz") as tar:
            for entry in tar:
                if inner := tar.extractfile(entry):
                    yield from logs_in(f"{name}/{entry.name.removeprefix('./')}", inner)
    else:
        yield name, stream


def triage_job(job: str, sources: Iterable[tuple[str, IO[bytes]]]) -> Failure:
    found: dict[int, Evidence] = {}
    for source in sources:
        for name, stream in logs_in(*source):
            for number, raw in enumerate(stream, 1):
                text = re.sub(r"^\S+Z ", "", raw.decode(errors="replace")).strip()[:LONGEST_QUOTE]
                for rank, rule in enumerate(RULES):
                    if rank not in found and re.search(rule["pattern"], text):
                        found[rank] = Evidence(file=name, line=number, text=text)
    if not found:
        return Failure(
            job=job, verdict="unknown", retry=True, category="undetermined", signature=""
        )
    rule, evidence = RULES[min(found)], found[min(found)]
    return Failure(
        job=job,
        verdict=rule["verdict"],
        retry=rule.get("retry", False),
        category=rule["category"],
        signature=re.sub(r"\d+", "N", evidence.text)[:120],
        evidence=(evidence,),
    )
