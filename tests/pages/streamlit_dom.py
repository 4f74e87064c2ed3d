"""Streamlit's own parts. Its test ids may change with any release, so no other test names one."""

from playwright.sync_api import Locator, Page


def whole_app(page: Page) -> Locator:
    return page.get_by_test_id("stApp")


def main_area(page: Page) -> Locator:
    return page.get_by_test_id("stMain")


def open_menu(page: Page) -> Locator:
    return page.get_by_test_id("stPopoverBody")


def code_block(page: Page) -> Locator:
    return page.get_by_test_id("stCode")


def page_menu_button(page: Page) -> Locator:
    return page.get_by_test_id("stExpandSidebarButton")
