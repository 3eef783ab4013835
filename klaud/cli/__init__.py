"""The command line: parse, call, print.

Each command imports what it needs when it runs, so that `--help` and local commands start fast.
"""

import sys

import typer

from klaud.cli import bot, flags, install, sandbox
from klaud.cli.output import clear_progress, one_line
from klaud.errors import InputError, KlaudError

app = typer.Typer(
    help="Keeps the container images of a GPU benchmark repository current.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(install.init)
app.command()(install.doctor)
app.command()(bot.run)
app.command()(bot.status)
app.command()(flags.flags)
app.command()(sandbox.demo)
app.command()(sandbox.sandbox)


def main() -> None:
    try:
        app(prog_name="klaud")
    except (KlaudError, OSError) as error:
        clear_progress()
        print(f"klaud: {one_line(error)}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
