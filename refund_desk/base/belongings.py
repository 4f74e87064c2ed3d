"""State that a part of the product keeps for one visitor, and that goes when the visitor does."""

from typing import TypeVar

T = TypeVar("T")


def kept_by(owner: object, first: T) -> T:
    """The owner's one thing of this type, which starts as `first`. It outlives a refresh."""
    kept: T = vars(owner).setdefault("belongings", {}).setdefault(type(first), first)
    return kept
