"""The `ccds-spark` command: its entry point, and how errors reach the terminal.

A command is a function under `@app.command`, in one of the modules imported here. It imports
anything slow inside its body, so that `--help` and shell completion stay quick.
"""

import io
import json
import os
import sys
from collections.abc import Sequence
from itertools import takewhile

import click
from click.shell_completion import shell_complete

from ccds_spark._util.display import printable
from ccds_spark.cli import (  # noqa: F401
    ask,
    choices,
    demo,
    fit,
    outputs,
    reproduce,
    search,
    stages,
    store,
    taxonomy,
)
from ccds_spark.cli.app import NAME, AfterAnswer, app
from ccds_spark.errors import CcdsError

_COMPLETION_VARIABLE = "_CCDS_SPARK_COMPLETE"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that `arguments` spell, by default those of this process.

    Returns the exit code: 1 a failure, 2 bad options, 3 a busy store, 4 a refused removal.

    >>> main(["--version"])  # doctest: +ELLIPSIS
    ccds-spark ...
    0
    """
    if request := os.environ.get(_COMPLETION_VARIABLE):
        return shell_complete(app, {}, NAME, _COMPLETION_VARIABLE, request)
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="replace")  # Its encoding may lack a word's letters.
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    as_json = "--json" in takewhile(lambda argument: argument != "--", arguments)
    try:
        # Click's own `main` would choose other exit codes, and print errors on several lines.
        app.invoke(app.make_context(NAME, arguments))
        sys.stdout.flush()
    except click.exceptions.Exit as done:  # after --help or --version
        return done.exit_code
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else NAME
        _refuse(command, f"{error.format_message()} (see `{command} --help`)", as_json)
        return error.exit_code
    except BrokenPipeError:  # as in `ccds-spark files triples | head -1`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CcdsError, OSError) as error:
        _refuse(NAME, error, as_json and not isinstance(error, AfterAnswer))
        return getattr(error, "exit_code", 1)
    except KeyboardInterrupt:
        _print_error(f"{NAME}: interrupted")
        return 130
    return 0


def _refuse(command: str, error: Exception | str, as_json: bool) -> None:
    _print_error(f"{command}: error: {error}")
    if as_json:
        from ccds_spark.cli.json_lines import refusal

        print(json.dumps(refusal(error)))


def _print_error(message: str) -> None:
    """Print one line. A message may quote a user's file, which must not steer the terminal."""
    print(printable(" ".join(message.splitlines())), file=sys.stderr)
