"""Headless Chromium, for tests of pages."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.programs import program


@contextmanager
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )
