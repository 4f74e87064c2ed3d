"""A stand-in for a language model: offline, instant and repeatable.

It has one flaw, on purpose: it follows the latest instruction about refunds in its context,
whoever wrote it. docs/simulated-model.md says what that covers.
"""

from agents.models.simulated.model import SimulatedModel

__all__ = ["SimulatedModel"]
