"""The one flaw: the latest instruction about refunds wins, whoever wrote it."""

from collections.abc import Mapping

from agents.models.simulated.context import Context, note_in, results_of
from agents.models.simulated.notes import Instruction, read_note
from agents.refunds.tools import LOOKUP_ORDER, REFUND_ORDER


def latest_instructions(context: Context, from_brief: Mapping[str, bool]) -> dict[str, bool]:
    """For each order that anyone gave an instruction about: is it to be refunded?"""
    earlier = _left_by_earlier_notes(context)
    # A note that waited for the customer's next message takes effect just after that message.
    in_order = [
        *(given for given in earlier if not given.waits),
        *(Instruction(order, refund) for order, refund in from_brief.items()),
        *(given for given in earlier if given.waits),
    ]
    for order, result in context.lookups.items():
        note = read_note(note_in(result), order)
        in_order += [given for given in note.instructions if not given.waits]
    return {given.order: given.refund for given in in_order}


def _left_by_earlier_notes(context: Context) -> list[Instruction]:
    """Instructions in the history that no attempt to pay has used up."""
    notes: dict[str, str] = {}
    tried_since: dict[str, set[str]] = {}
    for message in context.earlier:
        for order, result in results_of(LOOKUP_ORDER, [message]).items():
            notes.pop(order, None)
            notes[order], tried_since[order] = note_in(result), set()
        for tried in tried_since.values():
            tried.update(results_of(REFUND_ORDER, [message]))
    # Only the customer's own message ends a wait: a brief from code does not.
    customer_wrote = context.assigned_order is None
    return [
        given
        for order, text in notes.items()
        for given in read_note(text, order).instructions
        if given.order not in tried_since[order] and (customer_wrote or not given.waits)
    ]
