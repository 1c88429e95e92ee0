"""The main flows in Firefox, which is driven through its own protocol, Marionette."""

import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.page.browsing import IS_SETTLED, JAGUAR, LABELS, MERGE, SCORE, state
from tests.page.reading import expected
from tests.server.programs import require

OFFLINE = {"network.proxy.type": 0, "network.dns.forceResolve": "127.0.0.1", "network.dns.disabled": True}


class Firefox:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def open(self, path):
        self.driver.navigate(self.address + path)

    def find(self, selector):
        return Wait(self.driver, 10).until(lambda _: self.driver.find_elements(By.CSS_SELECTOR, selector))[0]

    def texts(self, selector):
        return [found.text for found in self.driver.find_elements(By.CSS_SELECTOR, selector)]

    def settled(self):
        """The address, once the page has caught up."""
        self.find("#workspace")
        Wait(self.driver, 10).until(lambda _: self.driver.execute_script(f"return ({IS_SETTLED})()"))
        return state(self.driver.get_url())


@pytest.fixture(scope="module")
def firefox(address, tmp_path_factory):
    program = require(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = str(tmp_path_factory.mktemp("firefox"))
    driver = Marionette(
        bin=program, port=port, headless=True, workspace=folder, gecko_log=folder, prefs=OFFLINE
    )
    driver.start_session()
    driver.set_window_rect(width=1300, height=900)
    yield Firefox(driver, address)
    driver.quit(in_app=False)
    driver.cleanup()


def labels(**parameters):
    return [group.labels[0] for group in expected("jaguar", **parameters).clusters]


def test_searching_dragging_and_going_back(firefox):
    firefox.open("/")
    firefox.find("input[name=q]").send_keys("jaguar" + Keys.ENTER)
    firefox.settled()
    mouse = firefox.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    slider = firefox.find(SCORE)
    mouse.pointer_move(-60, 0, origin=slider).pointer_down().pointer_move(
        0, 0, 100, slider
    ).pointer_up().perform()
    score = float(firefox.settled()["min_base_score"])
    assert float(firefox.texts(".slider .value")[1]) == score
    assert firefox.texts(LABELS) == labels(min_base_score=score)

    firefox.find("#automatic-min_base_score").click()
    firefox.find(MERGE).send_keys(Keys.PAGE_UP)
    address = firefox.settled()
    assert "min_base_score" not in address
    assert firefox.texts(LABELS) == labels(merge_threshold=float(address["merge_threshold"]))
    firefox.driver.go_back()
    assert "merge_threshold" not in firefox.settled()
    assert firefox.texts(LABELS) == labels()


def test_typing_a_setting_and_choosing_a_tile(firefox):
    firefox.open(JAGUAR + "&panel=settings&view=treemap")
    firefox.find("#set-extra_stop_words").send_keys("review")
    firefox.find(".tile.leaf").click()
    address = firefox.settled()
    assert address["extra_stop_words"] == "review"
    assert firefox.texts("#results-title") == [address["group"]]


def test_renaming_a_group_and_undoing_it(firefox):
    firefox.open(JAGUAR + "&edit=on")
    firefox.find(".group").click()
    name = firefox.find("#rename [name=label]")
    name.clear()
    name.send_keys("Mine" + Keys.ENTER)
    assert firefox.settled()["group"] == "Mine"
    assert firefox.texts(LABELS) == ["Mine", *labels()[1:]]
    firefox.find("#undo").click()
    firefox.settled()
    assert firefox.texts(LABELS) == labels()


def test_opening_a_file(firefox, tmp_path):
    (tmp_path / "notes.txt").write_text("solar panels on roofs\nheat pumps\ncheap solar panels")
    firefox.open("/upload")
    firefox.find("#file").send_keys(str(tmp_path / "notes.txt"))
    assert "upload" in firefox.settled()
    assert len(firefox.texts(".hits > li")) == 3
