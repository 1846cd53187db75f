"""The entry point, and the one place where bad input becomes a message and exit status 2."""

import gc
import importlib
import io
import sys
from typing import Any

import click

from wainwright.rules.sources import InputError, suggest
from wainwright.tools import VERSION

UNUSABLE_INPUT = 2
QUOTE_IT = 'If a figure has a space in it, quote it all: "hold=200 cf"'

_COMMANDS = {
    "build": "build",
    "why": "audit",
    "blame": "audit",
    "compare": "audit",
    "doubts": "certainty",
    "levers": "certainty",
    "book": "book",
    "search": "browse",
    "rules": "browse",
    "show": "browse",
    "check": "check",
    "new": "author",
    "library": "library",
    "override": "override",
    "rule": "campaign",
    "adopt": "campaign",
    "mend": "mend",
    "solve": "vary",
    "sweep": "vary",
    "rulebook": "browse",
    "schema": "author",
    "serve": "serve",
}


class _Commands(click.Group):
    """Imports each command's module only when that command is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"wainwright.tools.cli.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in _COMMANDS and args[0][:1].isalpha() and not ctx.resilient_parsing:
            ctx.fail(f'there is no command "{args[0]}"; {suggest(args[0], _COMMANDS)}')
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if "extra argument" not in error.message:
                raise
            raise click.UsageError(f"{error.message}. {QUOTE_IT}", error.ctx) from None
        except InputError as error:
            click.echo(str(error), err=True)
            ctx.exit(UNUSABLE_INPUT)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, prog_name="wain")
def wain() -> None:
    """A rules engine for game masters: build a design, edit a house rule, audit which erratum
    changed a figure, and compare rule variants.

    Start with: wain show
    """


def show_styles() -> None:
    """Turns styles on in an older Windows console, which would otherwise print their codes."""
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    show_styles()
    gc.set_threshold(600_000)  # loading makes many objects and little garbage
    try:
        wain(prog_name="wain")
    finally:
        gc.freeze()  # or Python would spend a fifth of a second tidying them up as it exits
