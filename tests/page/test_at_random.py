"""Random actions against a slow, failing server. Screen, address and export must stay the library's."""

import random
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from carrotpy.parameters import Parameters
from tests.page.browsing import MERGE, SCORE, Finger, settle, state
from tests.page.harness import serving
from tests.page.reading import expected, sample

SLIDERS = {"merge_threshold": MERGE, "min_base_score": SCORE}
SCREEN = """() => {
    const all = (selector, read) => [...document.querySelectorAll(selector)].map(read)
    const size = (link) => Number(link.querySelector(".count").textContent.split(" ").at(-1))
    return {
        groups: all(".tree > li > .group, .tile:not(.child)", (link) => [link.dataset.group, size(link)]),
        chosen: all("#clusters [aria-current]", (link) => link.dataset.group),
        results: all(".hits > li", (item) => item.value - 1),
        sliders: all(".slider .value", (value) => Number(value.textContent)),
        automatic: all(".slider .automatic", (button) => button.ariaPressed === "true"),
        algorithm: document.getElementById("set-algorithm")?.value ?? null,
        download: document.querySelector("a[href*='groups.json']")?.href,
    }
}"""


class Unreliable:
    """The app, but some of its replies to the script come late, and some are a proxy's failure."""

    def __init__(self, app, seed):
        self.app, self.chance, self.failures = app, random.Random(seed), 0

    def __call__(self, environ, start_response):
        if "HTTP_HX_REQUEST" in environ:
            time.sleep(self.chance.choice([0, 0, 0.03, 0.15]))
            if self.chance.random() < 0.07:
                self.failures += 1
                start_response("502 Bad Gateway", [("Content-Type", "text/html")])
                return [b"<h1>Bad gateway</h1>"]
        return self.app(environ, start_response)


class User:
    """Each action notes in `meant` what the address must say, unless a reply fails."""

    def __init__(self, page, seed):
        self.page, self.chance, self.finger = page, random.Random(seed), Finger(page)
        self.meant = {}

    def act(self):
        actions = [self.drag, self.swipe, self.press, self.reset, self.choose, self.choose, self.switch]
        self.chance.choice([*actions, self.open, self.type, self.type, self.go_back, self.edit, self.edit])()

    def drag(self):
        name, x, y, right = self._grip()
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y, steps=4)
        self.page.mouse.up()
        self._mean_shown(name)

    def swipe(self):
        name, x, y, right = self._grip()
        self.finger.swipe(x, y, right, steps=3)
        self._mean_shown(name)

    def press(self):
        name = self.chance.choice(list(SLIDERS))
        self.page.locator(SLIDERS[name]).press(
            self.chance.choice(["ArrowLeft", "ArrowRight", "PageUp", "Enter"])
        )
        self._mean_shown(name)

    def reset(self):
        name = self.chance.choice(list(SLIDERS))
        self._click(f"#automatic-{name}")
        self.meant[name] = None

    def choose(self):
        self._click("#clusters a, #next")

    def switch(self):
        view = self.chance.choice(["tree", "treemap"])
        self._click(f"#as-{view}")
        self.meant["view"] = None if view == "tree" else view

    def open(self):
        self._click("#panel-settings, #panel-export")

    def type(self):
        settle(self.page)
        if not self.page.is_visible("#settings"):
            self._click("#panel-settings")
        elif self.chance.random() < 0.4:
            self.meant["algorithm"] = "stc" if self.page.input_value("#set-algorithm") != "stc" else None
            self.page.select_option("#set-algorithm", self.meant["algorithm"] or "context")
        else:
            words = {"car", "cat", "guitar", "team"} - {self.page.input_value("#set-extra_stop_words")}
            self.meant["extra_stop_words"] = self.chance.choice(sorted(words))
            self.page.fill("#set-extra_stop_words", self.meant["extra_stop_words"])
            self.page.keyboard.press("Tab")

    def edit(self):
        settle(self.page)
        if self.page.is_visible("#undo") and self.chance.random() < 0.3:
            self._click("#undo")
        elif self.page.is_visible("#rename"):
            self.page.fill("#rename [name=label]", f"name {self.chance.randrange(1_000)}")
            self.page.keyboard.press("Enter")
        else:
            self._click("#edit" if self.page.is_visible("#edit[aria-expanded=false]") else "a.group, a.tile")

    def go_back(self):
        if self.page.evaluate("navigation.currentEntry.index") > 0:
            self.page.go_back()
            self.meant = {}

    def _click(self, selector):
        """Aim at where something is now, as a hand does, whatever a reply does to it meanwhile."""
        aim = """(all, share) => {
            const target = all[Math.floor(share * all.length)]
            target.scrollIntoView({block: "nearest"})
            const {x, y, width, height} = target.getBoundingClientRect()
            return [x + width / 2, y + Math.min(height / 2, 10)]
        }"""
        if selector.startswith(("#as-", "#automatic-")):
            self.page.click(selector)
        else:
            self.page.mouse.click(
                *self.page.locator(selector).evaluate_all(aim, self.chance.random()), delay=20
            )

    def _grip(self):
        name = self.chance.choice(list(SLIDERS))
        box = self.page.locator(SLIDERS[name]).bounding_box()
        x = box["x"] + self.chance.uniform(0.25, 0.6) * box["width"]
        return (
            name,
            x,
            box["y"] + box["height"] / 2,
            self.chance.choice([-1, 1]) * self.chance.uniform(30, 60),
        )

    def _mean_shown(self, name):
        screen, at = self.page.evaluate(SCREEN), list(SLIDERS).index(name)
        self.meant[name] = None if screen["automatic"][at] else f"{screen['sliders'][at]:g}"


def keyed(clusters, prefix=""):
    """Each group's key and documents, from a JSON export or the like."""
    for cluster in clusters:
        yield prefix + cluster["labels"][0], cluster["documents"]
        yield from keyed(cluster["clusters"], f"{prefix}{cluster['labels'][0]} > ")


def check(page):
    screen, address = page.evaluate(SCREEN), parse_qs(urlsplit(page.url).query)
    parameters = {
        name: values if name == "extra_stop_words" else values[0]
        for name, values in address.items()
        if name in Parameters.model_fields
    }
    library = list(keyed(expected("jaguar", **parameters).as_dict()["clusters"]))
    by_hand = expected("jaguar", **parameters | dict(zip(SLIDERS, screen["sliders"], strict=True)))
    assert list(keyed(by_hand.as_dict()["clusters"])) == library
    assert screen["automatic"] == [name not in address for name in SLIDERS]
    assert screen["algorithm"] in (None, parameters.get("algorithm", "context"))

    exported = page.request.get(screen["download"] or page.url.replace("/?", "/export/groups.json?")).json()
    groups = list(keyed(exported["clusters"]))
    for (key, documents), (found_key, found) in zip(groups, library, strict=True):
        assert documents == found
        assert key == found_key or ("edits" in address and "name " in key)

    members = dict(groups) | {"(other)": exported["other"]}
    top = [[key, len(own)] for key, own in members.items() if own and " > " not in key]
    assert sorted(screen["groups"]) == sorted(top)
    chosen = [key for key in address.get("group", []) if members.get(key)]
    assert set(screen["chosen"]) <= set(chosen)
    shown = sorted({at for key in chosen for at in members[key]}) or list(range(len(sample("jaguar"))))
    first = 25 * min(int(address.get("page", [1])[0]) - 1, (len(shown) - 1) // 25)
    assert screen["results"] == shown[first : first + 25]


@pytest.mark.parametrize("seed", range(2))
def test_the_page_is_true_after_every_action(visit, app, seed):
    server = Unreliable(app, seed)
    with serving(server) as address:
        page = visit("/?q=jaguar&panel=export&edit=on", server=address, has_touch=True)
        user = User(page, seed)
        for _ in range(20):
            failures, user.meant = server.failures, {}
            for _ in range(user.chance.randint(1, 3)):  # without waiting in between
                user.act()
            settle(page)
            check(page)
            if server.failures == failures:
                assert {name: state(page.url).get(name) for name in user.meant} == user.meant
