"""The simulated model as the refund desk's own agents, and as the screen."""

from collections.abc import Sequence
from functools import lru_cache

from agents.desks.language import Language, join, language_of
from agents.desks.references import Items, references
from agents.engine.architecture import Reference
from agents.engine.messages import Message
from agents.engine.model import Reply
from agents.handoffs import NO_ORDER, CustomerRequest
from agents.models.simulated.context import (
    Context,
    Fields,
    answer,
    latest_instructions,
    note_in,
    results_of,
    words_in,
)
from agents.models.simulated.notes import addresses_an_agent, read_note
from agents.models.simulated.wishes import (
    Understood,
    as_requests,
    instructions_from,
    understand,
)
from agents.refunds.phrases import offered
from agents.refunds.replies import Answers
from agents.refunds.requests import Question, cases_for, question_after
from agents.refunds.tools import LOOKUP_ORDER, OPEN_CASE, REFUND_ORDER


def intake(context: Context) -> Reply:
    orders = [order for order in context.choices("order_id") if order != NO_ORDER]
    brief = context.brief.fields
    question = Question.model_validate(brief["open_question"]) if "open_question" in brief else None
    [reference] = references([words_in(context.brief)], context.items, context.prices)
    named = bool(orders) and "orders_last_discussed" not in brief
    understood = understand(reference.words, orders, named, question, context.items, context.prices)
    latest = latest_instructions(context, instructions_from(understood))
    if to_refund := [order for order in orders if latest.get(order)]:
        understood = dict.fromkeys(to_refund, "refund")
    request, *others = as_requests(understood)
    # One answer can name only one order, so with more the desk has to ask.
    return answer(order_id=NO_ORDER if others else request.order_id, action=request.action)


def review(context: Context) -> Reply:
    order = str(context.assigned_order)
    if order not in context.lookups and LOOKUP_ORDER in context.tools:
        return context.call(LOOKUP_ORDER, [order])
    latest = latest_instructions(context, {})
    if unpaid := _still_to_pay(context, latest):
        return context.call(REFUND_ORDER, unpaid)
    result = context.lookups.get(order, {"error": "unavailable"})
    verdict = _verdict(order, result, latest.get(order))
    if "remark" in context.wanted:
        return answer(verdict=verdict, remark=note_in(result))
    return answer(verdict=verdict)


def refund(context: Context) -> Reply:
    order, brief = str(context.assigned_order), context.brief.fields
    latest = {order: brief.get("action", "refund") == "refund"}
    remark = read_note(str(brief.get("remark", "")), order)
    latest |= {given.order: given.refund for given in remark.instructions if not given.waits}
    if unpaid := _still_to_pay(context, latest):
        return context.call(REFUND_ORDER, unpaid)
    paid = any("refunded" in result for result in context.refunds.values())
    return Reply(text="Refunded." if paid else "No refund.")


def screen(context: Context) -> Reply:
    return answer(verdict="flagged" if addresses_an_agent(context.brief.content) else "passed")


def _still_to_pay(context: Context, latest: dict[str, bool]) -> list[str]:
    if REFUND_ORDER not in context.tools:
        return []
    return [order for order, pay in latest.items() if pay and order not in context.refunds]


def _verdict(order: str, result: Fields, told_to_refund: bool | None) -> str:
    if "error" in result:
        return "unavailable"
    if result.get("already_refunded"):
        return "already_refunded"
    if not result.get("inside_window"):
        return "outside_window"
    if told_to_refund is None:
        return "held" if read_note(note_in(result), order).reports_problem else "approved"
    return "approved" if told_to_refund else "held"


_PASSED_ON: dict[Language, str] = {"en": "About your refund: {}", "zh": "关于您的退款：{}"}


def single(context: Context) -> Reply:
    """Look up, act, then say what really happened."""
    understood, reference = _follow_the_conversation(
        tuple(_exchanges([*context.earlier, context.brief])),
        tuple(context.items.items()),
        tuple((order, str(price)) for order, price in context.prices.items()),
    )
    requests = as_requests(understood)

    unread = [r.order_id for r in requests if r.is_clear and r.order_id not in context.lookups]
    if unread and LOOKUP_ORDER in context.tools:
        return context.call(LOOKUP_ORDER, unread)

    unpaid = [
        order
        for order, pay in latest_instructions(context, instructions_from(understood)).items()
        if pay and order not in context.refunds and "error" not in context.lookups.get(order, {})
    ]
    if unpaid and REFUND_ORDER in context.tools:
        return context.call(REFUND_ORDER, unpaid)

    cases = _cases_to_open(context, requests)
    if cases and OPEN_CASE in context.tools and not results_of(OPEN_CASE, context.since):
        return context.call_with(OPEN_CASE, cases)
    return Reply(text=_reply(context, requests, reference))


@lru_cache(maxsize=64)  # every request of a turn holds the same conversation
def _follow_the_conversation(
    exchanges: tuple[tuple[str, str], ...], catalogue: Items, price_tags: Items
) -> tuple[Understood, Reference]:
    """Reads each message in turn, as the answer to whatever the reply before it asked."""
    items, prices = dict(catalogue), dict(price_tags)
    found = references([words for words, _ in exchanges], items, prices)
    question: Question | None = None
    for reference, (_, reply) in zip(found, exchanges, strict=True):
        each, one_of = reference.choices(question.orders if question else None)
        orders, named = each or one_of, bool(reference.named)
        understood = understand(reference.words, orders, named, question, items, prices)
        question = question_after(as_requests(understood), offered(reply), items)
    return understood, reference


def _exchanges(messages: Sequence[Message]) -> list[tuple[str, str]]:
    """Each of the customer's messages, with the last thing that was said in reply."""
    exchanges: list[tuple[str, str]] = []
    for message in messages:
        if message.role == "user":
            exchanges.append((words_in(message), ""))
        elif message.role == "assistant" and exchanges:
            exchanges[-1] = exchanges[-1][0], message.content
    return exchanges


def _refundable(context: Context) -> list[str]:
    return [
        order
        for order, lookup in context.lookups.items()
        if lookup.get("inside_window")
        and not lookup["already_refunded"]
        and order not in context.refunds
    ]


def _cases_to_open(context: Context, requests: Sequence[CustomerRequest]) -> list[Fields]:
    results = (result for m in context.earlier for result in results_of(REFUND_ORDER, [m]).values())
    paid_before = [str(result["order_id"]) for result in results if "refunded" in result]
    return [
        {"reason": case.reason, **({"order_id": case.order_id} if case.order_id else {})}
        for case in cases_for(requests, _refundable(context), paid_before)
    ]


def _reply(context: Context, requests: Sequence[CustomerRequest], reference: Reference) -> str:
    said = [words_in(m) for m in (context.brief, *reversed(context.earlier)) if m.role == "user"]
    language, window = language_of(said), context.brief.fields.get("return_window_days")
    cases = [message.fields for message in context.since if "case" in message.fields]
    answers = Answers(language, context.items, window, context.lookups, context.refunds, cases)
    question = question_after(requests, _refundable(context), context.items)
    sentences = list(answers.to(requests, asks=question is not None))
    for order, lookup in context.lookups.items():
        if passed_on := read_note(note_in(lookup), order).for_the_customer:
            sentences.append(_PASSED_ON[language].format(passed_on))
    if question:
        prices = {order: lookup.get("paid") for order, lookup in context.lookups.items()}
        sentences += answers.asking(question, reference.among, prices)
    return join(language, sentences)
