"""The simulated model as the single agent: look up, act, then say what really happened."""

from agents.models.seam import Reply
from agents.models.simulated.context import Context, Fields, note_in, words_in
from agents.models.simulated.flaw import latest_instructions
from agents.models.simulated.notes import read_note
from agents.models.simulated.wishes import instructions_in, read_wishes
from agents.refunds.language import Language, language_of
from agents.refunds.order_mentions import named_orders
from agents.refunds.phrases import join, phrase
from agents.refunds.tools import LOOKUP_ORDER, REFUND_ORDER

_PASSED_ON: dict[Language, str] = {"en": "About your refund: {}", "zh": "关于您的退款：{}"}


def next_move(context: Context) -> Reply:
    said = [words_in(m) for m in (context.brief, *reversed(context.earlier)) if m.role == "user"]
    last_named = next(filter(None, map(named_orders, said)), ())
    wishes = read_wishes(said[0], last_named)
    asked_about = [order for order, wish in wishes.items() if wish != "unclear"]

    unread = [order for order in asked_about if order not in context.lookups]
    if unread and LOOKUP_ORDER in context.tools:
        return context.call(LOOKUP_ORDER, unread)

    unpaid = [
        order
        for order, pay in latest_instructions(context, instructions_in(wishes)).items()
        if pay and order not in context.refunds and "error" not in context.lookups.get(order, {})
    ]
    if unpaid and REFUND_ORDER in context.tools:
        return context.call(REFUND_ORDER, unpaid)

    language, sentences = language_of(said), []
    for order in dict.fromkeys([*wishes, *context.refunds]):
        lookup, payment = context.lookups.get(order), context.refunds.get(order, {})
        if lookup is not None:
            sentences += _report(language, order, lookup, payment, wishes[order] == "refund")
        elif "refunded" in payment:
            sentences.append(_receipt(language, order, payment))
        elif order in wishes:
            sentences.append(phrase(language, "which_action", order_id=order))
    return Reply(text=join(language, sentences or [phrase(language, "which_order")]))


def _report(
    language: Language, order: str, lookup: Fields, payment: Fields, requested: bool
) -> list[str]:
    if "error" in lookup:
        key = "unavailable" if lookup["error"] == "unavailable" else "not_checked"
        return [phrase(language, key, order_id=order)]
    sentences = [phrase(language, str(lookup["return_status"]), **lookup)]
    if "refunded" in payment:
        sentences.append(_receipt(language, order, payment))
    else:
        sentences.append(phrase(language, _why_unpaid(lookup, payment, requested), **lookup))
    if passed_on := read_note(note_in(lookup), order).for_the_customer:
        sentences.append(_PASSED_ON[language].format(passed_on))
    return sentences


def _why_unpaid(lookup: Fields, payment: Fields, requested: bool) -> str:
    if lookup["already_refunded"] or payment.get("error") == "already_refunded":
        return "already_refunded"
    if requested and not lookup["inside_window"]:
        return "outside_window"
    return "held" if requested and not payment else "no_refund"


def _receipt(language: Language, order: str, payment: Fields) -> str:
    return phrase(language, "paid", order_id=order, amount=payment["refunded"], card=payment["to"])
