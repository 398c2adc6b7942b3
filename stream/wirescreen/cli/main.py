"""The entry point of `wirescreen`. Each module of `cli.commands` registers its commands through its `app`."""

import logging
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from wirescreen.cli import commands
from wirescreen.errors import WirescreenError
from wirescreen.terminal_escaping import EscapingLogFormatter, print_escaped

_ERROR_EXIT_STATUS = 2


def build_app() -> typer.Typer:
    """Return the root application, with all commands registered."""
    root_app = typer.Typer(
        help="Screen payments against sanctions lists and money-laundering rules.",
        callback=_declare_global_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,  # rich tracebacks print local variables, which hold payment content
    )
    for module_info in iter_modules(commands.__path__, commands.__name__ + "."):
        root_app.add_typer(import_module(module_info.name).app)
    return root_app


def main() -> None:
    """Run a command. A `WirescreenError` is printed as one line on standard error, with exit status 2."""
    if logging.lastResort:  # it prints the warnings of the commands that configure no logging
        logging.lastResort.setFormatter(EscapingLogFormatter())
    try:
        build_app()(prog_name="wirescreen")
    except WirescreenError as error:
        print_escaped(f"wirescreen: {error}", to_stderr=True)
        sys.exit(_ERROR_EXIT_STATUS)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        typer.echo(f"wirescreen {version('wirescreen')}")
        raise typer.Exit


def _declare_global_options(
    show_version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Declare the options that precede the command name. Their callbacks handle them."""
