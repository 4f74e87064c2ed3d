from streamlit.testing.v1 import AppTest


def page_whose_job_ends_while_it_is_drawn():
    import threading

    import streamlit as st

    from pages.shared.jobs import follow
    from refund_desk.base.jobs import Job

    finish = threading.Event()
    if "job" not in st.session_state:
        st.session_state["job"] = Job(lambda job: finish.wait())
    job = st.session_state["job"]
    running = job.running
    st.button("Start", disabled=running)
    finish.set()
    job.wait()
    follow(job, "job", running)


def test_a_job_that_ends_while_its_page_is_drawn_leaves_nothing_disabled():
    page = AppTest.from_function(page_whose_job_ends_while_it_is_drawn, default_timeout=60).run()
    assert not page.exception
    assert [(button.label, button.disabled) for button in page.button] == [("Start", False)]
