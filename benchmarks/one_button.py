"""The baseline: the smallest Streamlit app that answers a click."""

import streamlit as st

st.session_state["clicks"] = st.session_state.get("clicks", 0) + st.button("Click")
st.write(f"Clicked {st.session_state['clicks']} times.")
