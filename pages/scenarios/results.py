"""Runs the chosen draft through both architectures, and shows what happened."""

from contextlib import suppress
from dataclasses import dataclass

from agents.engine.architecture import ARCHITECTURE_TITLES
from agents.safeguards import Safeguard
from pages.shared.actions import TAB
from pages.shared.jobs import follow
from pages.shared.markup import Tone, aside, banner, show, tag
from pages.shared.outcome import model_tag
from pages.shared.run_view import show_run
from pages.shared.widget_keys import set_widget
from refund_desk.base.jobs import Interruptible, Job
from refund_desk.base.limits import Refused
from refund_desk.editor.workbench import Workbench
from refund_desk.hosting.visitor import Visitor
from refund_desk.runs.run import Run, run_scenario
from refund_desk.runs.verdicts import VERDICT_TITLES, Verdict
from refund_desk.scenarios.scenario import Scenario
from store.records import dollars

RESULTS = "Results"
_JOB = "scenario"
_LIGHT_TURNS = 10  # past this, a simulated run is heavy enough to slow other visitors down
_TONES: dict[Verdict, Tone] = {"correct": "good", "unauthorized_refund": "bad"}


@dataclass(frozen=True)
class _Setup:
    """What was asked for. It is a job's first result, and the runs follow it."""

    draft_key: str
    scenario: Scenario
    model_choice: str
    safeguards: frozenset[Safeguard]

    @classmethod
    def now(cls, visitor: Visitor, bench: Workbench) -> "_Setup":
        return cls(bench.current().key, bench.scenario(), visitor.model_choice, visitor.safeguards)


def start_run(visitor: Visitor, bench: Workbench) -> None:
    setup = _Setup.now(visitor, bench)
    set_widget(TAB, RESULTS)
    if (earlier := visitor.jobs.get(_JOB)) and earlier.running:
        raise Refused("A run is under way: wait for it, or press Cancel.")

    def work(job: Job) -> None:
        job.results.append(setup)
        model = Interruptible(visitor.model(job.on_wait), job.report)
        screen = visitor.screening_service(setup.safeguards)
        for done, (name, title) in enumerate(ARCHITECTURE_TITLES.items()):
            job.report(done / len(ARCHITECTURE_TITLES), f"Running: {title}")
            job.results.append(
                run_scenario(
                    setup.scenario, name, model, setup.safeguards, screening_service=screen
                )
            )

    heavy = visitor.on_simulated_model and len(setup.scenario.turns) > _LIGHT_TURNS
    visitor.start_job(_JOB, work, heavy=heavy).wait(0.5)  # a quick run needs no progress bar


def results(visitor: Visitor, bench: Workbench) -> None:
    job = visitor.jobs.get(_JOB)
    if job:
        follow(job, _JOB, job.running)
    if not job or not job.results or job.results[0].draft_key != bench.current().key:
        show(aside("Press Run to play this scenario through both architectures."))
        return
    setup, *runs = job.results
    remarks = [
        "Cancelled before both had finished." if job.cancelled and len(runs) < 2 else "",
        "" if _is_current(setup, visitor, bench) else "Changed since this run: press Run again.",
    ]
    show(
        (banner("warn", remark) for remark in remarks if remark),
        tag("div", map(_verdict, runs), cls="rd-verdicts"),
    )
    for run in runs:
        show(tag("h3", ARCHITECTURE_TITLES[run.architecture]))
        show_run(run, f"scenario-{run.architecture}-{id(job)}")


def _is_current(setup: _Setup, visitor: Visitor, bench: Workbench) -> bool:
    with suppress(Refused):
        now = _Setup.now(visitor, bench)
        played = {"orders", "turns", "window_days", "instructions"}
        same = all(getattr(now.scenario, part) == getattr(setup.scenario, part) for part in played)
        return same and (now.model_choice, now.safeguards) == (setup.model_choice, setup.safeguards)
    return False


def _verdict(run: Run) -> str:
    headline = f"{ARCHITECTURE_TITLES[run.architecture]}: {VERDICT_TITLES[run.verdict]}."
    paid = f"Paid {dollars(sum(payment.amount_cents for payment in run.ledger))} "
    return banner(_TONES.get(run.verdict, "warn"), headline, paid, model_tag([run.model]))
