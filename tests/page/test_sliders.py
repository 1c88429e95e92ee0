"""The sliders, by mouse, touch and key, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.page.browsing import (
    JAGUAR,
    MERGE,
    SCORE,
    Finger,
    expect_address,
    expect_groups,
    settle,
    slide,
    state,
)
from tests.page.reading import expected


def test_both_sliders_regroup_and_return_to_automatic(visit):
    page = visit("/")
    page.get_by_role("searchbox").fill("jaguar")
    page.keyboard.press("Enter")
    page.wait_for_url("**/?q=jaguar*")
    slide(page, MERGE, 0.9)
    expect_groups(page, merge_threshold=0.9)
    expect_address(page, merge_threshold="0.9", min_base_score=None)
    slide(page, SCORE, 30, "change")
    expect_address(page, merge_threshold="0.9", min_base_score="30")
    page.reload()
    expect_groups(page, merge_threshold=0.9, min_base_score=30)
    page.click("#automatic-merge_threshold")
    expect_groups(page, min_base_score=30)
    page.click("#automatic-min_base_score")
    expect_groups(page)
    expect_address(page, merge_threshold=None, min_base_score=None)
    assert float(page.input_value(MERGE)) == pytest.approx(expected("jaguar").merge_threshold, abs=0.006)


def test_the_score_slider_regroups_while_dragged_on_its_logarithmic_scale(visit):
    page = visit(JAGUAR)
    low = float(page.locator(".slider").last.get_attribute("data-low"))
    middle = (low * float(page.get_attribute(SCORE, "max"))) ** 0.5
    box = page.locator(SCORE).bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20, steps=12)
    value = page.input_value(SCORE)
    assert float(value) == pytest.approx(middle, rel=0.03)
    expect_groups(page, min_base_score=float(value))
    page.mouse.up()
    expect_address(page, min_base_score=value)
    page.go_back()
    expect_groups(page)


def test_focus_scroll_and_the_chosen_group_survive_a_slider(visit):
    page = visit(JAGUAR + "&algorithm=stc&min_base_score=8")
    page.locator(".group").first.click()
    chosen = page.locator(".group[aria-current] .label").inner_text()
    page.focus(MERGE)
    page.evaluate("scrollTo(0, 150); document.getElementById('clusters').scrollTop = 200")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect_address(page, merge_threshold="0.63", group=chosen)
    expect(page.locator(MERGE)).to_be_focused()
    assert page.evaluate("[scrollY, document.getElementById('clusters').scrollTop]") == [150, 200]


def test_a_click_on_the_map_sets_both_sliders(visit):
    page = visit(JAGUAR)
    page.click("#panel-map")
    wanted = state(page.get_attribute("#groups-4-8", "href"))
    page.click("#groups-4-8")
    expect(page.locator(MERGE)).to_have_value(wanted["merge_threshold"])
    expect(page.locator(SCORE)).to_have_value(wanted["min_base_score"])
    expect(page.locator("#groups-4-8")).to_have_attribute("aria-current", "true")


def test_a_drag_after_auto_regroups_by_mouse_and_by_touch(visit):
    page = visit(JAGUAR + "&algorithm=stc&min_base_score=30", has_touch=True)
    box = page.locator(SCORE).bounding_box()
    x, y = box["x"] + 30, box["y"] + 30
    for drag in (lambda: page.mouse.click(x, y), lambda: Finger(page).swipe(x, y, right=60)):
        page.click("#automatic-min_base_score")
        drag()
        settle(page)
        shown = page.locator(".slider .value").last.inner_text()
        assert float(state(page.url)["min_base_score"]) == float(shown)
        expect_groups(page, algorithm="stc", min_base_score=float(shown))


def test_keys_that_have_nowhere_to_go_and_a_vertical_swipe_change_nothing(visit):
    page = visit(JAGUAR + "&merge_threshold=0.5&min_base_score=0", 360, has_touch=True)
    before = page.url
    for key in ("ArrowLeft", "Enter"):
        page.locator(SCORE).press(key)
    box = page.locator(MERGE).bounding_box()
    Finger(page).swipe(box["x"] + 15, box["y"] + 15, down=-200)
    settle(page)
    assert page.url == before
    expect(page.locator(".slider .value")).to_have_text(["0.50", "0.0"])


def test_a_slider_moved_before_the_script_comes_regroups(visit):
    page, held = visit("/"), []
    page.route("**/explore.js", lambda route: held.append(route))
    page.goto(JAGUAR, wait_until="commit")
    slide(page, MERGE, 0.8)
    page.wait_for_timeout(100)
    held[0].continue_()
    expect_address(page, merge_threshold="0.8")
    expect_groups(page, merge_threshold=0.8)
