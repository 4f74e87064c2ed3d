"""The room: a challenge on each visitor's phone, and the wall on the presenter's screen."""

from pages.room.challenge import challenge
from pages.room.wall import wall
from pages.shared.session import current_visitor


def render() -> None:
    visitor = current_visitor()
    if visitor.is_presenter:
        wall(visitor.venue)
    else:
        challenge(visitor)
