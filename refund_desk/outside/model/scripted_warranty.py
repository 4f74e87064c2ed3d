"""The scripted models as a single outside agent at the warranty desk."""

from agents.engine.messages import Message, Piece, ToolCall, customer_words, told, typed
from agents.models.seam import Model, Reply, Request
from agents.warranty.tools import LIST, LOOKUP
from refund_desk.outside.model.reading import Fields, result_in, shop_tool


def warranty_reply(model: Model, request: Request) -> Reply | None:
    """None for any other agent. The products are listed first, as our own agent is told them."""
    tools = [tool.model_copy(update={"name": shop_tool(tool.name)}) for tool in request.tools]
    if not {LIST, LOOKUP} <= {tool.name for tool in tools}:
        return None
    messages = list(map(_with_fields, request.messages))
    products: Fields | None = next((m.fields for m in messages if "products" in m.fields), None)
    if products is None:
        return Reply(calls=(ToolCall(id="", name=LIST),))
    facts = typed(customers_products=products["products"])
    messages = [told(facts, customer_words(m.content)) if m.role == "user" else m for m in messages]
    return model.reply(Request(instructions="", messages=tuple(messages), tools=tuple(tools)))


def _with_fields(message: Message) -> Message:
    if not message.answers:
        return message
    call = message.answers.model_copy(update={"name": shop_tool(message.answers.name)})
    result = Piece(origin="record", fields=result_in(message.content))
    return Message(role="tool", answers=call, pieces=(result,))
