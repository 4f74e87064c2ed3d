"""Streamlit's own parts. Its test ids may change with any release, so no other test names one."""


def whole_app(page):
    return page.get_by_test_id("stApp")


def main_area(page):
    return page.get_by_test_id("stMain")


def send_button(page):
    return page.get_by_test_id("stChatInputSubmitButton")


def open_menu(page):
    return page.get_by_test_id("stPopoverBody")


def code_block(page):
    return page.get_by_test_id("stCode")
