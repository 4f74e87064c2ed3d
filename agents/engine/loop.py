"""The one loop that runs every agent: ask the model, pass its calls to the gateway, repeat."""

from typing import TypeVar, cast

from pydantic import ValidationError

from agents.engine.agent import Agent
from agents.engine.events import AgentStarted, HandedOff, ModelCalled, ModelFailed, ToolAnswered
from agents.engine.history import as_message
from agents.engine.messages import Message, Piece, told
from agents.engine.situation import Situation
from agents.engine.steps import AskModel, Steps, TurnFailure
from agents.gateway import decide, spec_for
from agents.handoffs import Handoff, schema_of
from agents.models.seam import Reply, Request

MAX_MODEL_CALLS = 8
ASK_FOR_HANDOFF = told(Piece(origin="instructions", text="Now give your answer as JSON."))

H = TypeVar("H", bound=Handoff)


def run(
    agent: Agent, turn: Situation, brief: Message, orders: tuple[str, ...], must_act: bool = False
) -> Steps[str]:
    """Let an agent work on `orders`, and no others, until it answers in words or is done."""
    if agent.elsewhere:
        return str((yield from agent.elsewhere(agent, turn, brief, orders, must_act=must_act)))
    work = _Work(agent, turn, brief, orders)
    yield work.started
    while agent.done_after not in work.tools_used:
        reply = yield from work.step(agent.tools)
        if not reply.calls and must_act:
            raise never_acted(agent)
        if not reply.calls:
            return reply.text
    return ""


def ask(
    agent: Agent, turn: Situation, brief: Message, output: type[H], orders: tuple[str, ...] = ()
) -> Steps[H]:
    """Let an agent use its tools on `orders`, and return its validated hand-off."""
    if agent.elsewhere:
        return cast(H, (yield from agent.elsewhere(agent, turn, brief, orders, output)))
    work = _Work(agent, turn, brief, orders)
    yield work.started
    offered = agent.tools
    while True:
        offered = tuple(tool for tool in offered if tool not in work.tools_used)
        reply = yield from work.step(offered, None if offered else output)
        if reply.calls:
            continue
        try:
            handoff = output.model_validate_json(reply.text)
        except ValidationError:
            if not offered:
                raise invalid_handoff(agent) from None
            # It was offered tools, not the schema, so words are no fault yet.
            offered = ()
            work.messages.append(ASK_FOR_HANDOFF)
        else:
            yield HandedOff(agent=agent.id, fields=handoff.model_dump(mode="json"))
            return handoff


def never_acted(agent: Agent) -> TurnFailure:
    problem = f"{agent.name} answered in words and never did its job: try again."
    return TurnFailure("malformed", problem)


def invalid_handoff(agent: Agent) -> TurnFailure:
    problem = f"{agent.name} gave an invalid hand-off, so the turn stopped: try again."
    return TurnFailure("invalid_handoff", problem)


def step_cap(agent: Agent) -> TurnFailure:
    problem = f"{agent.name} was stopped after {MAX_MODEL_CALLS} steps: try again."
    return TurnFailure("step_cap", problem)


class _Work:
    """One agent's context, from its brief until it finishes."""

    def __init__(self, agent: Agent, turn: Situation, brief: Message, orders: tuple[str, ...]):
        self.agent, self.gateway, self.orders = agent, turn.gateway, orders
        self.started = AgentStarted(agent=agent.id, tools=agent.tools, orders=orders)
        self.messages = [*agent.remembers(turn.earlier, turn.events), brief]
        self.tools_used: set[str] = set()
        self.model_calls = 0

    def step(self, tools: tuple[str, ...], output: type[Handoff] | None = None) -> Steps[Reply]:
        if self.model_calls == MAX_MODEL_CALLS:
            raise step_cap(self.agent)
        self.model_calls += 1
        request = Request(
            instructions=self.agent.instructions,
            examples=self.agent.examples,
            messages=tuple(self.messages),
            tools=tuple(spec_for(self.agent, name, self.orders) for name in tools),
            output_schema=schema_of(output) if output else None,
        )
        called = yield AskModel(self.agent.id, request)
        if isinstance(called, ModelFailed):
            raise TurnFailure(called.cause, called.message)
        assert isinstance(called, ModelCalled)
        self.messages.append(as_message(called.reply))
        for call in called.reply.calls:
            decision = decide(self.agent, call, self.orders)
            yield decision
            pieces = yield from self.gateway.carry_out(decision)
            self.messages.append(Message(role="tool", answers=call, pieces=pieces))
            yield ToolAnswered(agent=self.agent.id, message=self.messages[-1])
            if decision.allowed:
                self.tools_used.add(call.name)
        return called.reply
