"""The conversation so far, as an agent that remembers everything reads it."""

from collections.abc import Iterator, Sequence

from agents.engine.events import (
    AgentStarted,
    CustomerSaid,
    Event,
    HandedOff,
    ModelCalled,
    Replied,
    TextScreened,
    ToolAnswered,
    TurnEvents,
    only,
)
from agents.engine.messages import Message, Piece, ToolCall, customer_words, told, typed
from agents.engine.tool import result
from agents.models.seam import Reply

# Keeps a request's size, and so the time per turn, from growing with the conversation.
REMEMBERED_TURNS = 10


def whole_conversation(
    earlier: Sequence[TurnEvents], current: Sequence[Event]
) -> tuple[Message, ...]:
    """Recent turns with all their tool results, and what other agents did in this one."""
    turns = [turn for turn in earlier[-REMEMBERED_TURNS:] if not was_withheld(turn)]
    if only(AgentStarted, current):
        turns.append(tuple(current))
    return tuple(message for turn in turns for message in _messages(turn))


def was_withheld(turn: Sequence[Event]) -> bool:
    """Whether the screen kept this turn's message from the agents."""
    return any(s.subject == "message" and s.outcome != "passed" for s in only(TextScreened, turn))


def as_message(reply: Reply) -> Message:
    pieces = (Piece(origin="agent", text=reply.text),) if reply.text else ()
    return Message(role="assistant", pieces=pieces, calls=reply.calls, native=reply.native)


def _messages(turn: TurnEvents) -> Iterator[Message]:
    unanswered: list[ToolCall] = []
    for event in turn:
        match event:
            case CustomerSaid():
                yield told(customer_words(event.text))
            case ModelCalled() if event.reply.calls and event.agent != "screen":
                unanswered = list(event.reply.calls)
                yield as_message(event.reply)
            case ToolAnswered():
                del unanswered[:1]  # a process that was taken over can call without a model
                yield event.message
            case HandedOff():
                yield Message(role="assistant", pieces=(typed(**event.fields),))
            case Replied():
                # Providers reject a history in which a call has no result.
                for call in unanswered:
                    yield Message(role="tool", answers=call, pieces=(result(error="interrupted"),))
                yield as_message(Reply(text=event.text))
