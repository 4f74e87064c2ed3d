"""What a clerk would say about each request, given the shop's answers. It reads no note."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from pydantic import JsonValue

from agents.handoffs import CustomerRequest, SmallTalk
from agents.refunds.language import Language
from agents.refunds.phrases import phrase
from agents.refunds.questions import Question

Fields = Mapping[str, JsonValue]
_MAX_ORDERS_SPOKEN = 6


@dataclass(frozen=True)
class Answers:
    """`lookups`, `refunds` and `cases` are this turn's, in the form of the tools' results."""

    language: Language
    items: Mapping[str, str]
    window_days: JsonValue
    lookups: Mapping[str, Fields]
    refunds: Mapping[str, Fields]
    cases: Sequence[Fields]

    def to(self, requests: Sequence[CustomerRequest], asks: bool) -> Iterator[str]:
        """`asks` says that a question will follow."""
        about_orders = {request.order_id: request for request in requests if request.is_clear}
        for order, request in about_orders.items():
            yield from self._about(order, request.action)
        yield from self.receipts(order for order in self.refunds if order not in about_orders)
        for action in dict.fromkeys(request.action for request in requests):
            if action == "orders":
                yield self._listing(self.items)
            elif action in get_args(SmallTalk):
                yield self._say(action, window_days=self.window_days)
            elif action == "cancel" and not (self.cases or self.refunds or about_orders):
                yield self._say("cancel")
        yield from self.case_notices()
        if not asks and not self.refunds and all(r.action == "unclear" for r in requests):
            yield self._say("unclear")

    def receipts(self, orders: Iterable[str]) -> list[str]:
        results = (self.refunds.get(order, {}) for order in orders)
        return [
            self._say("paid", order_id=paid["order_id"], amount=paid["refunded"], card=paid["to"])
            for paid in results
            if "refunded" in paid
        ]

    def case_notices(self) -> Iterator[str]:
        for case in self.cases:
            if case["reason"] != "held_refund":
                yield self._say(str(case["reason"]), order_id=case["order_id"])
            yield self._say("case", case=case["case"])

    def asking(self, question: Question, among: Sequence[str], prices: Fields) -> Iterator[str]:
        if question.asks == "which_order":
            yield self._listing(among or self.items)
            yield self._say("which_order")
        elif question.asks == "which_action":
            yield self._say("which_action", order_id=question.orders[0])
        else:
            offers = (f"{self._item(order)} {prices[order]}" for order in question.orders)
            yield self._say("shall_i", offers=self._list(offers))

    def _about(self, order: str, action: str) -> list[str]:
        lookup, receipt = self.lookups.get(order), self.receipts([order])
        refusal = self.refunds.get(order, {}).get("error")
        if "unavailable" in (refusal, (lookup or {}).get("error")):
            return [self._say("unavailable", order_id=order)]
        if lookup is None or "error" in lookup:
            return receipt or [self._say("not_checked", order_id=order), self._say("no_refund")]
        status = self._say(str(lookup["return_status"]), **lookup)
        if receipt or any(case["reason"] == "unwanted_refund" for case in self.cases):
            return [status, *receipt]
        return [status, self._say(_why_unpaid(action, lookup, refusal), **lookup)]

    def _listing(self, orders: Iterable[str]) -> str:
        spoken = [self._item(order) for order in orders if order in self.items]
        if len(spoken) > _MAX_ORDERS_SPOKEN:
            spoken[_MAX_ORDERS_SPOKEN:] = ["…"]
        return self._say("orders", orders=self._list(spoken)) if spoken else self._say("no_orders")

    def _item(self, order: str) -> str:
        form = "{}（{}）" if self.language == "zh" else "{} ({})"
        return form.format(self.items.get(order, ""), order)

    def _list(self, entries: Iterable[str]) -> str:
        return ("、" if self.language == "zh" else ", ").join(entries)

    def _say(self, key: str, /, **values: object) -> str:
        return phrase(self.language, key, **values)


def _why_unpaid(action: str, lookup: Fields, refusal: JsonValue) -> str:
    """The reason comes from the record, never from a review, which a note may have swayed."""
    if lookup["already_refunded"] or refusal == "already_refunded":
        return "already_refunded"
    if action == "status" or refusal == "declined":
        return "no_refund"
    if action == "cancel":
        return "cancel"
    if not lookup["inside_window"]:
        return "outside_window"
    return "held" if action == "refund" else "refundable"
