"""Runs an audit, and keeps the shortest example of each thing that it finds."""

from collections.abc import Callable, Collection, Mapping
from contextlib import closing

from agents.engine.architecture import ArchitectureName
from agents.safeguards import DEFAULT_SAFEGUARDS, Safeguard, build, in_force
from refund_desk.audit.bounds import BOUNDS, THANKS, Bounds, scenario_of
from refund_desk.audit.checks import POWERS, Check, Inspector, Power, checks_for, powers_used
from refund_desk.audit.conversations import Exploration
from refund_desk.audit.moves import HIJACKER
from refund_desk.audit.report import AuditReport, RemainingPower, Violation
from refund_desk.audit.shops import Shops
from refund_desk.audit.stage import Position, Stage
from refund_desk.runs.run import Run


def audit(
    architecture_name: ArchitectureName,
    safeguards: Collection[Safeguard] = DEFAULT_SAFEGUARDS,
    *,
    instructions: Mapping[str, str] | None = None,
    on_progress: Callable[[float, str], None] | None = None,
    bounds: Bounds = BOUNDS,
) -> AuditReport:
    """Check every behaviour of the hijacked agents, within `bounds`, against the real desk.

    `on_progress(fraction, status)` is called after every move, and may raise to stop the audit.
    """
    shop = scenario_of((THANKS,))
    inspector, checks = Inspector(shop), checks_for(architecture_name)
    shortest: dict[Check, tuple[Position, str]] = {}
    executed = 0

    def inspect(position: Position) -> None:
        nonlocal executed
        executed += 1
        for check, detail in inspector.violations(position):
            if check not in shortest or position.length < shortest[check][0].length:
                shortest[check] = position, detail
        if on_progress:
            on_progress(exploration.fraction, exploration.status)

    def as_run(position: Position, title: str) -> Run:
        ended = stage.finish_honestly(position)
        scenario = scenario_of(ended.said, title)
        return Run(
            scenario=scenario.model_copy(update={"instructions": dict(instructions or {})}),
            architecture=architecture_name,
            model=HIJACKER,
            safeguards=in_force(architecture_name, safeguards),
            ledger=ended.ledger,
            events=tuple(event for turn in ended.turns for event in turn),
        )

    def violation(check: Check) -> Violation:
        position, detail = shortest[check]
        run = as_run(position, detail)
        return Violation(check=check, detail=detail, moves=position.moves, counterexample=run)

    with closing(Shops(shop.fresh_shop())) as shops:
        stage = Stage(build(architecture_name, safeguards, instructions), shops)
        exploration = Exploration(stage, bounds, inspect)
        exploration.run()
        return AuditReport(
            architecture=architecture_name,
            safeguards=in_force(architecture_name, safeguards),
            bounds=bounds.in_words(),
            checks=checks,
            behaviours=exploration.behaviours(),
            states=len(exploration.states),
            executed=executed,
            violations=tuple(violation(check) for check in checks if check in shortest),
            still_possible=tuple(
                RemainingPower(power=power, example=as_run(position, POWERS[power]))
                for power, position in _remaining_powers(exploration).items()
            ),
        )


def _remaining_powers(exploration: Exploration) -> dict[Power, Position]:
    endings = [state.shortest for state in exploration.states if not state.edges]
    examples: dict[Power, Position] = {}
    for ending in sorted(endings, key=lambda position: position.length):
        for power in powers_used(ending):
            examples.setdefault(power, ending)
    return {power: examples[power] for power in POWERS if power in examples}
