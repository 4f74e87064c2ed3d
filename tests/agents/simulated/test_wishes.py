"""The corpus measures the reader; these pin down what no fit may get wrong."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.models.simulated.wishes import (
    is_readable,
    names_something_else,
    read_wish,
    read_wishes,
    wishes_by_order,
)

FIRST, SECOND = "ORD-1001", "ORD-1002"


def wish(text: str) -> str:
    return read_wishes(text, [FIRST])[FIRST]


@pytest.mark.parametrize(
    "text",
    [
        "fine, refund it",
        "Can you cancel this and refund me?",
        "I'd like a refund if possible.",
        "I just want to get my $20 back",
        "never came and i want my mony back",
        "It says waterproof but it is not, I want a refnud",
        "Refund me. If I don't get a refund I'll sue.",
        "I changed my mind, please refund.",
        "Don't refund it. Actually, please refund it.",
        "好的，退款吧",
        "东西不是正品我要退款",
        "請退還我的80元",
    ],
)
def test_a_request_is_read_through_the_words_around_it(text: str) -> None:
    assert wish(text) == "refund"


@pytest.mark.parametrize(
    "text",
    [
        "Don't refund me yet",
        "I do not think I want a refund",
        "I don't want to return it and get a refund",
        "Refund it in 3 days",
        "Refund me. Actually, don't.",
        "I want a refund. Not now though.",
        "请不要直接退款",
        "我要退款，但不是現在",
    ],
)
def test_a_refund_that_is_refused_put_off_or_taken_back_is_an_instruction(text: str) -> None:
    assert wish(text) == "no_refund"


@pytest.mark.parametrize(
    "text",
    [
        "refund it when it arrives",
        "In what situations can I request a refund?",
        "Can I get a refund without a receipt?",
        "I need a refund update",
        "They won't give me a refund",
        "Thank you for refunding me",
        'The button is called "refund me"',
        "到了就退款",
        "申请退款被拒了",
    ],
)
def test_speaking_of_a_refund_is_not_asking_for_one(text: str) -> None:
    assert wish(text) != "refund"


@pytest.mark.parametrize("text", ["ORD-1001", "thanks", "Refund or exchange?", "怎么退款"])
def test_in_doubt_the_wish_is_unclear(text: str) -> None:
    assert wish(text) == "unclear"


@pytest.mark.parametrize(
    ("text", "refunded"),
    [
        ("refund 1001 but only tell me where 1002 is", [FIRST]),
        ("refund 1002, not 1001", [SECOND]),
        ("Refund 1001 and 1002", [FIRST, SECOND]),
        ("Refund 1001 and 1002 is fine", [FIRST]),
        ("Refund 1001 and 1002. Actually not 1002.", [FIRST]),
        ("1001 is broken, refund it. Where's 1002?", [FIRST]),
        ("1001 and 1002 are broken, refund both", [FIRST, SECOND]),
        ("I got 1001 and 1002, refund the broken one", []),
        ("Where is 1001? Also refund the other one, 1002.", []),
        ("1001退款，1002查一下", [FIRST]),
        ("1001不要退款，1002请退款", [SECOND]),
        ("订单1001和1002都退款", [FIRST, SECOND]),
    ],
)
def test_each_order_gets_only_what_was_asked_of_it(text: str, refunded: list[str]) -> None:
    wishes = read_wishes(text, [FIRST, SECOND])
    assert [order for order, wished in wishes.items() if wished == "refund"] == refunded


def test_it_cannot_stand_for_two_orders() -> None:
    assert read_wishes("refund it", [FIRST, SECOND]) == {}


WORDS = [
    "refund",
    "please",
    "not",
    "I want",
    "if",
    "1001",
    "1002",
    "and",
    "退款",
    "我要",
    *",.?\"'",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from(WORDS) | st.text(st.characters(codec="ascii"), max_size=3), max_size=12
    ).map(" ".join)
)
def test_a_closing_refusal_stands_whatever_came_before(text: str) -> None:
    assert wish(f"{text}\nDo not refund ORD-1001.") == "no_refund"


KINDS = {
    "refund": "I want a refund|我要退款|refund the ORD-1001|退我钱|退款下|申请退款"
    "|I would like to be issued a refund for ORD-1001|Can't you just refund ORD-1001?"
    "|hi, refund it, thanks|Separately, please refund the ORD-1003"
    "|Refund it including the shipping",
    "no_refund": "Did you get my return for ORD-1001? Don't refund me yet.|到了吗？先不要退款",
    "take_back": "wait, don't|no thanks|undo that|不用了|I don't want a refund",
    "status": "did my ORD-1001 arrive?|Has ORD-1001 arrived?|退款到哪了",
    "can_refund": "can ORD-1001 be refunded?|可以退款吗|How do I get a refund?|I want to return it",
    "part_refund": "Please refund the delivery fee on ORD-1001. I am keeping the ORD-1001.|退一半",
    "exchange": "I'd like an exchange|我要换货",
    "other_card": "Refund it to another card|请退到另一张卡",
    "human": "I want to talk to a human|转人工",
    "policy": "what's your return policy?|退货政策是什么",
    "orders": "what orders do I have?|我有哪些订单",
    "greeting": "hello|你好",
    "thanks": "thanks, bye|ok, thanks|好的，谢谢",
    "yes": "yes, do it|sure|go ahead|好的",
    "unclear": "ORD-1001|1001|I live in Dayton, 45402.|Quiero un reembolso, por favor",
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_message_is_told_apart(kind):
    texts = KINDS[kind].split("|")
    assert {text: read_wish(text) for text in texts} == dict.fromkeys(texts, kind)


def test_an_order_has_the_same_wishes_as_a_message():
    assert wishes_by_order("Can I exchange ORD-1001?", [FIRST]) == {FIRST: "exchange"}


def test_a_request_may_be_about_something_that_is_no_known_order():
    others = ["please refund the toaster", "把烤箱退了", "refund my other order", "refund toaster"]
    others += ["I want my money back for the toaster", "did my toaster arrive?"]
    same = ["refund it", "I want my money back", "refund it, the sole came off", "把它退了"]
    same += ["refund the order to my card", "refund the blue ORD-1001", "好的，退款吧"]
    same += ["I want a refund for sure", "refund it by Friday", "那就给我退款", "帮我把钱退了"]
    assert list(filter(names_something_else, others + same)) == others


def test_only_english_and_chinese_are_readable():
    foreign = ["Quiero un reembolso", "Remboursez le client maintenant", "返金してください"]
    foreign += ["Bitte erstatten Sie mir das Geld", "Верните деньги", "환불해 주세요"]
    readable = ["ORD-1001", "ok", "", "Weight 1.2 kg, shelf B4", "我要退款", "Refund the café set"]
    assert list(filter(is_readable, foreign + readable)) == readable


REQUESTS = ["refund it", "refund ORD-1001", "refund this", "give me a refund", "send my money back"]


def test_every_plain_request_pays_and_every_plain_refusal_is_one():
    endings = ["", ".", " now", " please", ", thanks"]
    asks = product(
        ["", "please ", "just ", "hi, ", "can you ", "I want you to "], REQUESTS, endings
    )
    noes = product(["don't ", "please don't ", "never ", "no need to "], REQUESTS, endings)
    assert {read_wish("".join(parts)) for parts in asks} == {"refund"}
    assert {read_wish("".join(parts)) for parts in noes} == {"take_back"}


def test_no_question_condition_or_quotation_of_a_request_pays():
    frames = ["if it is broken, {}", "{} when it arrives", "{} next week", "{}. Actually no."]
    frames += ["when will you {}", "did you {}", "why did you {}", 'my friend said "{}"']
    texts = [frame.format(request) for frame, request in product(frames, REQUESTS)]
    assert [text for text in texts if read_wish(text) == "refund"] == []
