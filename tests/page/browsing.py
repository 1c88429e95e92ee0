"""Acting on the page in Chromium, and waiting for what follows."""

from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.page.reading import expected

JAGUAR = "/?q=jaguar&source=samples"
MERGE, SCORE = (f"input[type=range][name={name}]" for name in ("merge_threshold", "min_base_score"))
LABELS = "#clusters .tree > li:not(.other) > .group .label"
IS_SETTLED = """() => {
    const workspace = document.getElementById("workspace")
    return !workspace.ariaBusy && location.search === `?${workspace.dataset.state}`
}"""


def slide(page, slider, value, event="input"):
    script = "(input, [value, event]) => { input.value = value; input.dispatchEvent(new Event(event)) }"
    page.locator(slider).evaluate(script, [value, event])


def settle(page):
    """Wait until every change is answered, and the address is that of the screen."""
    for _ in range(1_000):
        if page.evaluate(IS_SETTLED):
            return
        page.wait_for_timeout(15)
    raise AssertionError(f"The page has not settled at {page.url}")


@contextmanager
def hold(page):
    """Let no request of the page through until the block ends."""
    held, holding = [], True
    page.route("**/?*", lambda route: held.append(route) if holding else route.continue_())
    yield
    page.wait_for_timeout(50)
    holding = False
    for route in held:
        route.continue_()


class Finger:
    """Touches as a screen does, so that the browser itself decides what scrolls."""

    def __init__(self, page):
        self._session = page.context.new_cdp_session(page)

    def swipe(self, x, y, right=0, down=0, steps=6):
        self._send("touchStart", {"x": x, "y": y})
        for step in range(1, steps + 1):
            self._send("touchMove", {"x": x + right * step / steps, "y": y + down * step / steps})
        self._send("touchEnd")

    def _send(self, kind, *points):
        self._session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def expect_groups(page, **parameters):
    expect(page.locator(LABELS)).to_have_text(
        [g.labels[0] for g in expected("jaguar", **parameters).clusters]
    )


def expect_address(page, **values):
    page.wait_for_url(lambda url: all(state(url).get(name) == value for name, value in values.items()))


def state(url):
    return {name: values[-1] for name, values in parse_qs(urlsplit(url).query).items()}
