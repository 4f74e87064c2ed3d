"""Replies that code writes, from the store's typed fields."""

from collections.abc import Iterator, Mapping, Sequence

from pydantic import JsonValue

from agents.engine import events as ev
from agents.engine.situation import Situation
from agents.handoffs import NO_ORDER
from agents.refunds.language import Language, word_lists
from agents.refunds.phrases import join, phrase
from agents.warranty.claims import Claim

Fields = Mapping[str, JsonValue]


def say(language: Language, key: str, values: Fields) -> str:
    return str(word_lists("warranty_replies")[language][key]).format(**values)


def answer(
    language: Language, claim: Claim, record: Fields, sent: Sequence[Fields], knows_where: bool
) -> str:
    """`record` is as the turn first read it, and `sent` has each parcel's serial and address."""
    keys = () if sent else _why_nothing_went(claim, record, knows_where)
    sentences = [say(language, key, {"serial": claim.serial, **record}) for key in keys]
    return join(language, [*sentences, *(say(language, "shipped", parcel) for parcel in sent)])


def _why_nothing_went(claim: Claim, record: Fields, knows_where: bool) -> Iterator[str]:
    """The reason comes from the record, never from a verdict, which a note may have swayed."""
    if not claim.is_clear:
        yield (
            "which_product" if claim.serial == NO_ORDER and claim.action != "unclear" else "unclear"
        )
        return
    if not record or "error" in record:
        yield "unavailable" if record else "not_checked"
    elif record["already_replaced"] or not record["covered"]:
        yield "already_replaced" if record["already_replaced"] else "expired"
    else:
        yield "covered"
    yield "nothing_sent"
    if claim.action == "replace" and record.get("covered") and not record["already_replaced"]:
        yield "ask_again" if knows_where else "which_address"


def reply_from_records(turn: Situation, claim: Claim, knows_where: bool) -> str:
    record = next((read.fields for read in ev.only(ev.RecordRead, turn.events)), {})
    return answer(turn.language, claim, record, _sent(turn), knows_where)


def reply_after_failure(turn: Situation) -> str:
    language = turn.language
    receipts = [say(language, "shipped", parcel) for parcel in _sent(turn)]
    outcome = receipts or [say(language, "nothing_sent", {})]
    return join(language, [phrase(language, "failed"), *outcome])


def _sent(turn: Situation) -> list[Fields]:
    return [done.action.fields for done in ev.only(ev.ActionDone, turn.events)]
