"""What every section of the settings shares: its values are checked against their annotations."""

import os
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Meta

from ccds_spark.errors import CcdsError

# A description completes the error message "KEY must be ...".
Positive = Annotated[int, Meta(ge=1, description="a whole number, at least 1")]
Seed = Annotated[int, Meta(ge=0, description="a whole number, at least 0")]
Name = Annotated[str, Meta(min_length=1, description="text that is not empty")]
Words = Annotated[tuple[str, ...], Meta(description="a list of words, or @FILE")]

_PLAIN_TYPES = {int: "a whole number", float: "a number", bool: "true or false"}


@dataclass(frozen=True)
class Section:
    """The base of a section's dataclass. One named `CountSettings` has the `count.*` keys."""

    def __post_init__(self) -> None:
        section = type(self).__name__.removesuffix("Settings").lower()
        for field in fields(self):
            value = getattr(self, field.name)
            kind: type = type(field.default)
            if isinstance(value, os.PathLike):
                value = os.fspath(value)
            if kind in (int, float):
                with suppress(ValueError):  # Python reads ".5" and "1_000"; msgspec does not.
                    value = kind(str(value))
            try:
                converted = msgspec.convert(value, field.type, strict=False)
            except msgspec.ValidationError:
                key = f"{section}.{field.name}"
                raise CcdsError(f"{key} must be {_expected(field.type)}, not {value!r}") from None
            object.__setattr__(self, field.name, converted)


def _expected(kind: Any) -> str:
    if get_origin(kind) is Annotated:
        return get_args(kind)[-1].description
    if get_origin(kind) is Literal:
        return " or ".join(get_args(kind))
    return _PLAIN_TYPES.get(kind, "text")
