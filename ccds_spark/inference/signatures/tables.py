"""Tables are written as words and phrases with commas between them."""

from typing import TypeVar

T = TypeVar("T")


def each(words: str, value: T) -> dict[str, T]:
    return {word.strip(): value for word in words.split(",")}


def listed(words: str) -> frozenset[str]:
    return frozenset(each(words, None))
