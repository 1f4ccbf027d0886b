"""Errors that a user can act on. The command prints their message as one line."""


class CcdsError(Exception):
    """Bad input, a bad setting or a stage out of order."""

    exit_code = 1


class Unscorable(CcdsError):
    """A word or phrase has no meaning under a model. The message is the reason."""


class Busy(CcdsError):
    """Another job is writing to the store. Trying later may work."""

    exit_code = 3


class RemovalRefused(CcdsError):
    """So much of the corpus has gone that a person should look before the store follows."""

    exit_code = 4
