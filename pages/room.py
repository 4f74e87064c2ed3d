"""The room: a challenge on each visitor's phone, and the wall on the presenter's screen."""

from pages.parts.room_challenge import challenge
from pages.parts.room_wall import wall
from pages.parts.session import current_visitor


def render() -> None:
    visitor = current_visitor()
    if visitor.is_presenter:
        wall(visitor.venue)
    else:
        challenge(visitor)
