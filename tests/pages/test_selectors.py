"""Streamlit's test ids may change with any release, so an upgrade has two files to check."""

import re

from tests.launching import ROOT

TEST_ID = re.compile(r"data-test[i]d|get_by_test_[i]d")


def test_test_ids_are_named_in_one_stylesheet_and_one_test_helper():
    naming_one = {
        path.relative_to(ROOT).as_posix()
        for folder in ("pages", "tests", "benchmarks")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".css", ".js", ".py") and TEST_ID.search(path.read_text("utf-8"))
    }
    assert naming_one == {"pages/shared/streamlit.css", "tests/pages/streamlit_dom.py"}
