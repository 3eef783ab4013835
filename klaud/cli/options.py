"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Repo = Annotated[Path, typer.Option("--repo", metavar="DIR", help="The repository's checkout.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
