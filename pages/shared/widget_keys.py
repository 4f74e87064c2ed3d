"""Lets code set a widget so that the browser can't undo it.

Every poll sends all widgets' values as the browser last drew them, and Streamlit takes those for
the visitor's choices. A busy browser polls before it has drawn a value that code has set. So such a
value gets a new key, `NAME--N`, to which the browser's old value does not apply.
"""

import zlib

import streamlit as st


def key_of(name: str) -> str:
    return f"{name}--{st.session_state.get(f'{name}-edition', 0)}"


def value_of(name: str) -> object:
    return st.session_state.get(key_of(name))


def set_widget(name: str, value: object) -> str:
    """Gives the widget's key. A value that it holds already keeps the key, and so the focus."""
    if st.session_state.get(key_of(name), value) != value:
        reset_widget(name)
    st.session_state[key_of(name)] = value
    return key_of(name)


def reset_widget(name: str) -> None:
    """Takes it back to its default."""
    st.session_state[f"{name}-edition"] = st.session_state.get(f"{name}-edition", 0) + 1


def fingerprint(*shown: object) -> str:
    """Keys a widget by what it shows. Unlike a count, that is the same after a restart."""
    return f"{zlib.crc32(ascii(shown).encode()):x}"
