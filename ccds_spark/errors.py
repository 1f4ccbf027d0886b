"""Errors that a user can act on. The command prints their message as one line."""


class CcdsError(Exception):
    """Bad input, a bad setting or a stage out of order."""


class Unscorable(CcdsError):
    """A word or phrase has no meaning under a model. The message is the reason."""
