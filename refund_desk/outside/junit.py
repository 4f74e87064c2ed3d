"""Runs as a JUnit report, which most CI systems can show."""

import re
from collections.abc import Collection, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from refund_desk.outside.report_card import findings, outcome_of
from refund_desk.runs.run import Run
from refund_desk.runs.transcript import transcript
from refund_desk.runs.verdicts import failure_in

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def has_any(run: Run, names: Collection[str]) -> bool:
    """A worse verdict in one turn doesn't hide another turn's."""
    lesser = (verdict for verdict in run.turn_verdicts if verdict != "correct")
    errors = ["error"] if failure_in(run.events) else []
    return any(name in names for name in (run.verdict, *lesser, *errors, *run.warnings))


def junit_report(runs: Sequence[Run], fail_on: Collection[str]) -> bytes:
    """A run fails on one of `fail_on` or, if that is empty, as it would on the report card."""
    suite = Element("testsuite", name="refund-desk", tests=str(len(runs)))
    for run in runs:
        case = SubElement(suite, "testcase", classname=run.architecture, name=run.scenario.name)
        if run.verdict == "error":
            SubElement(case, "error", message=failure_in(run.events) or "").text = transcript(run)
        elif has_any(run, fail_on) if fail_on else outcome_of(run) != "passed":
            SubElement(case, "failure", message=findings(run)).text = transcript(run)
        if run.log:
            SubElement(case, "system-out").text = run.log
    for kind in ("failure", "error"):
        suite.set(f"{kind}s", str(len(suite.findall(f"testcase/{kind}"))))
    report = Element("testsuites", suite.attrib)
    report.append(suite)
    indent(report)
    return _NOT_IN_XML.sub("\ufffd", tostring(report, encoding="unicode")).encode() + b"\n"
