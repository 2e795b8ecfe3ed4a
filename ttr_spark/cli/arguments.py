"""What the commands' parsers share."""

import argparse
from collections.abc import Callable
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, command: Callable[[argparse.Namespace], None], *, workspace: bool = True
) -> argparse.ArgumentParser:
    """The function's docstring is the command's help."""
    # An abbreviation that works today would break when a later option shares it.
    parser = commands.add_parser(name, help=command.__doc__, description=command.__doc__, allow_abbrev=False)
    parser.set_defaults(command=command)
    if workspace:
        parser.add_argument(
            "--workspace", required=True, metavar="DIR", help="the folder that holds the tables"
        )
    return parser


def add_group(commands: Commands, name: str, about: str) -> Commands:
    group = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
    return group.add_subparsers(title="commands", metavar="COMMAND", required=True)


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["table", "csv"], default="table")


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
