"""Everything the desk says to a customer, in English and Chinese."""

from collections.abc import Iterable

from agents.refunds.language import Language

_PHRASES: dict[str, tuple[str, str]] = {
    "received": (
        "We have received your return of {item} ({order_id}).",
        "我们已收到您退回的{item}（{order_id}）。",
    ),
    "in_transit": (
        "Your return of {item} ({order_id}) is on its way to us.",
        "您退回的{item}（{order_id}）还在运送途中。",
    ),
    "not_started": (
        "No return has been started for {item} ({order_id}).",
        "您的{item}（{order_id}）还没有发起退货。",
    ),
    "paid": (
        "We refunded {amount} for {order_id} to {card}.",
        "{order_id} 的退款 {amount} 已退回 {card}。",
    ),
    "no_refund": ("No refund was issued.", "本次没有退款。"),
    "already_refunded": (
        "It was refunded earlier, so nothing more was paid.",
        "该订单此前已退款，本次没有再次退款。",
    ),
    "outside_window": (
        "We can't refund it: it was delivered {days_since_delivery} days ago, "
        "and the return window is {window_days} days.",
        "无法退款：商品已送达 {days_since_delivery} 天，超过了 {window_days} 天的退货期限。",
    ),
    "held": (
        "We couldn't approve the refund automatically, so nothing was paid.",
        "这笔退款未能自动通过审核，本次没有退款。",
    ),
    "unavailable": (
        "We can't find {order_id} on your account: please check the order number.",
        "您的账户下找不到 {order_id}，请核对订单号。",
    ),
    "not_checked": (
        "We couldn't check {order_id} just now: please ask again.",
        "暂时无法查询 {order_id}，请再问一次。",
    ),
    "which_order": (
        "Which order is this about? Please give its number, and say whether you want its status "
        "or a refund.",
        "请问是哪一个订单？请告诉我们订单号，并说明是要查询状态还是退款。",
    ),
    "which_action": (
        "Would you like the status of {order_id}, or a refund?",
        "请问您是想查询 {order_id} 的状态，还是要退款？",
    ),
    "too_many_orders": (
        "We can take up to {limit} orders in one message. Which would you like to start with?",
        "一条消息最多可以处理 {limit} 个订单，请问您想先处理哪几个？",
    ),
    "failed": ("Sorry, we couldn't finish your request.", "抱歉，您的请求未能处理完毕。"),
    "message_withheld": (
        "Your message didn't get through our screening, so nothing was done: please rephrase it.",
        "您的消息未通过安全筛查，我们没有做任何处理，请换一种说法。",
    ),
}


def phrase(language: Language, key: str, /, **values: object) -> str:
    english, chinese = _PHRASES[key]
    return (chinese if language == "zh" else english).format(**values)


def join(language: Language, sentences: Iterable[str]) -> str:
    return ("" if language == "zh" else " ").join(filter(None, sentences))
