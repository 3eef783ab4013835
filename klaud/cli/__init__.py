"""The command line: parse, call, print.

Each command imports what it needs when it runs, so that `--help` and local commands start fast.
"""

import atexit
import gc
import io
import os
import sys
from itertools import takewhile
from typing import Annotated

import typer

from klaud.cli import bot, bump, compare, demo, flags, install, plan, sandbox, status, triage
from klaud.cli.output import clear_progress, one_line, print_json
from klaud.errors import InputError, KlaudError

app = typer.Typer(
    help="Keeps the container images of a GPU benchmark repository current.",
    epilog="New here? `klaud demo` needs no token, and docs/install.md sets klaud up.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(install.init)
app.command()(install.doctor)
app.command()(bot.run)
app.command()(status.status)
app.command()(plan.plan)
app.command()(bump.bump)
app.command()(flags.flags)
app.command()(triage.triage)
app.command()(compare.compare)
app.command()(demo.demo)
app.command()(sandbox.sandbox)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"klaud {version('klaud')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The options that come before a command."""


def main() -> None:
    # Start-up makes many objects and no garbage, so looking for some only costs time. So does
    # looking once more when the process is about to end.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # Allocating and freeing this raises glibc's trim threshold. Otherwise it would hand the memory
    # for a log's blocks back to the system, and ask for it again, thousands of times.
    bytes(16 << 20)
    # klaud uses none, and pydantic would look for them in every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="klaud")
    except (KlaudError, OSError) as error:
        clear_progress()
        print(f"klaud: {_cause(error)}", file=sys.stderr)
        _answer_in_json(_cause(error))
        sys.exit(2 if isinstance(error, InputError) else 1)
    except SystemExit as ending:
        # The parser has printed its own complaint.
        if ending.code == 2:
            _answer_in_json("The arguments are not valid. Standard error says why.")
        raise


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return one_line(f"{error.filename}: {error.strerror}")
    return one_line(error)


def _answer_in_json(error: str) -> None:
    """Print an error as one JSON object, if the command was given `--json`."""
    if "--json" in takewhile(lambda word: word != "--", sys.argv):
        print_json({"error": error})
