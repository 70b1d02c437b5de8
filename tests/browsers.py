"""The page in a real browser. conftest.py offers these fixtures; a test module adds its own `client`."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from desks import until
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 90_000
PHONE = {"width": 375, "height": 740}
_CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
_CHROMIUM_FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
_FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,  # the page is at 127.0.0.1, so whatever asks for a name is not the page
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "browser.region.network.url": "",
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "ui.prefersReducedMotion": 1,  # without a graphics card, an animation takes a core
    "pdfjs.disabled": True,  # or a saved PDF opens in a tab, in front of the page
    # Each test's new context would otherwise start several processes.
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}
_LACKING = {
    "chromium": "" if _CHROMIUM else "Chromium is not installed (on Debian: apt install chromium)",
    "firefox": "" if _FIREFOX else "Firefox is not installed (on Debian: apt install firefox-esr)",
}
_IN_BOTH = ("answers", "library", "jobs", "runs", "coverage")
"""The flows of the three jobs. Firefox takes twice as long, so it gets the rest only with `--browser firefox`."""
_DOWNLOADS = {}
# Found as Node.js finds a package.
_AXE = [file for folder in Path(__file__).parents if (file := folder / "node_modules/axe-core/axe.min.js").exists()]
_AUDIT = """async () => {
    const { violations } = await axe.run(
        { exclude: 'button[aria-busy="true"]' }, { resultTypes: ["violations"], preload: false });  // it is inactive
    return violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).flatMap(
        ({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
}"""
_OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll("dialog[open]")]
    .filter((each) => each.scrollWidth > each.clientWidth).map((each) => `${each.tagName}: ${each.scrollWidth} px`)"""
expect.set_options(timeout=PATIENCE_MS)


def each_browser(metafunc):
    """A test that takes `browser` has a `shared_desk` for that browser alone."""
    if "browser" in metafunc.fixturenames:
        is_flow = metafunc.definition.path.stem.removeprefix("test_page_") in _IN_BOTH
        names = metafunc.config.getoption("browser") or (list(_LACKING) if is_flow else ["chromium"])
        marks = {name: pytest.mark.skipif(bool(_LACKING[name]), reason=_LACKING[name]) for name in names}
        choices = [pytest.param(name, marks=mark) for name, mark in marks.items()]
        metafunc.parametrize("browser_name", choices, indirect=True, scope="module")


@pytest.fixture(scope="module")
def browser_name(request):
    return getattr(request, "param", None)


@pytest.fixture(scope="module")
def browser(browser_name, tmp_path_factory):
    folder = _DOWNLOADS[browser_name] = tmp_path_factory.mktemp("downloads")
    with sync_playwright() as playwright:
        if browser_name == "firefox":  # a stock one, over WebDriver BiDi
            options = {"channel": "moz-firefox", "firefox_user_prefs": _FIREFOX_PREFERENCES}
            yield playwright.firefox.launch(executable_path=_FIREFOX, downloads_path=folder, **options)
        else:
            yield launch_chromium(playwright)


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=_CHROMIUM, args=_CHROMIUM_FLAGS)


@pytest.fixture
def page(browser, client):
    with signed_in(browser, client) as page:
        yield page


@contextmanager
def signed_in(browser, client):
    """No script may fail, the policy may block nothing, and nothing may be asked of another host."""
    with browser.new_context(viewport={"width": 1300, "height": 800}) as context:
        page, troubles = context.new_page(), []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on(
            "console", lambda said: said.type == "error" and "status of 4" not in said.text and troubles.append(said)
        )
        page.on("request", lambda sent: sent.url.startswith((client.address, "data:")) or troubles.append(sent.url))
        page.goto(client.desk.call("status")["daemon"]["url"])
        expect(page.get_by_role("searchbox")).to_be_focused()
        assert "code" not in page.url
        yield page
        assert troubles == []


def go(page, name):
    page.get_by_role("banner").get_by_role("link", name=re.compile(f"^{name}")).click()


def saved(page, press):
    """The file that the browser saves after `press()`, under the name that the page gave it."""
    name = page.context.browser.browser_type.name
    folder = _DOWNLOADS[name]
    for earlier in folder.iterdir():
        earlier.unlink()
    if name == "firefox":  # which saves a blob without telling Playwright
        press()
        until(lambda: [file.suffix != ".part" and file.stat().st_size > 0 for file in folder.iterdir()] == [True])
    else:
        with page.expect_download() as download:
            press()
        download.value.save_as(folder / download.value.suggested_filename)
    return next(folder.iterdir())


def check_accessible(page):
    """What is shown has no serious finding from axe-core, light on a desktop or dark on a phone, and fits the phone."""
    assert _AXE, "axe-core is not installed; `make test` installs it"
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE[0].read_text() + ";null")
    size, found = page.viewport_size, []
    for theme, window in (("light", size), ("dark", PHONE)):
        page.set_viewport_size(window)
        page.evaluate("theme => { document.documentElement.dataset.theme = theme }", theme)
        page.evaluate("document.getAnimations().forEach((each) => each.cancel())")  # or colours are caught halfway
        found += [f"{theme}: {finding}" for finding in page.evaluate(_AUDIT) + page.evaluate(_OVERFLOWING)]
    page.set_viewport_size(size)
    page.evaluate("document.documentElement.dataset.theme = 'auto'")
    assert not found, "\n".join(found)
