"""The group that every command joins, and the one thing that it adds to Click's parsing."""

import logging
from typing import Any

import click

from ccds_spark import __version__
from ccds_spark.errors import CcdsError

NAME = "ccds-spark"


class AfterAnswer(CcdsError):
    """A failure after the answer has been printed. Under --json that stays the only document."""


class ListOption(click.Option):
    """An option that takes every value up to the next flag, as a shell glob needs."""

    def __init__(self, flags: list[str], **details: Any) -> None:
        super().__init__(flags, multiple=True, **details)
        self.metavar = f"{self.type.name.upper()}..."


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click takes one value after a flag, so `--corpus a b` becomes `--corpus a --corpus b`."""
        options = {each.opts[0]: each for each in self.params if isinstance(each, click.Option)}
        spelt_out: list[str] = []
        flag = previous = ""
        for argument in args:
            if argument.startswith("--") or argument == "-h":
                # Click would read `--out $UNSET --rebase` as a folder named "--rebase".
                if previous in options and not options[previous].is_flag:
                    ctx.fail(f"Option {previous!r} requires an argument.")
                flag = argument
            elif previous != flag and isinstance(options.get(flag), ListOption):
                spelt_out.append(flag)
            spelt_out.append(argument)
            previous = argument
        return super().parse_args(ctx, spelt_out)


@click.group(no_args_is_help=False, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
def app() -> None:
    """Entailment between phrases, learnt from text."""
    log = logging.getLogger("ccds_spark")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    logging.getLogger().addHandler(logging.NullHandler())  # py4j logs an interrupt as an error.


app.command_class = _Command
