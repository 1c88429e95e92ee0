"""The page while replies are slow, out of order or failing, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.page.browsing import (
    JAGUAR,
    LABELS,
    MERGE,
    expect_address,
    expect_groups,
    hold,
    settle,
    slide,
    state,
)


@pytest.mark.parametrize("newer", ["slider", "link"])
def test_a_late_reply_never_overwrites_a_newer_one(visit, newer):
    page, held = visit(JAGUAR), []
    page.route(re.compile("merge_threshold=0.95"), lambda route: held.append(route), times=1)
    with page.expect_request(re.compile("merge_threshold=0.95")):
        slide(page, MERGE, 0.95)
    if newer == "slider":
        slide(page, MERGE, 0.1)
    else:
        page.click("#panel-export")
    page.wait_for_timeout(200)
    held[0].continue_()
    page.wait_for_timeout(300)
    threshold, panel = (0.1, None) if newer == "slider" else (0.95, "export")
    expect_groups(page, merge_threshold=threshold)
    expect_address(page, merge_threshold=str(threshold), panel=panel)


@pytest.mark.parametrize("moves", [["0.2"], ["0.95", "0.2"], ["0.95", ""]])
def test_a_click_keeps_the_moves_that_are_not_answered_yet(visit, moves):
    page, held = visit(JAGUAR + "&merge_threshold=0.5"), []
    label = page.locator(LABELS).first.inner_text()
    page.route(lambda url: "group" not in state(url), lambda route: held.append(route))
    for move in moves:
        slide(page, MERGE, move) if move else page.click("#automatic-merge_threshold")
    page.locator(LABELS).first.click()
    page.wait_for_url(lambda url: "group" in state(url))
    expect_address(page, merge_threshold=moves[-1] or None)
    expect_groups(page, merge_threshold=float(moves[-1]) if moves[-1] else None)
    expect(page.locator("#results")).to_contain_text(label)
    expect(page.locator("#automatic-merge_threshold")).to_have_attribute(
        "aria-pressed", str(not moves[-1]).lower()
    )


def test_a_move_outlasts_the_reply_to_an_earlier_click(visit):
    page, held = visit(JAGUAR), []
    page.route(re.compile("panel=export"), lambda route: held.append(route), times=1)
    with page.expect_request(re.compile("panel=export")):
        page.click("#panel-export")
    slide(page, MERGE, 0.2)
    page.wait_for_timeout(200)
    held[0].continue_()
    expect_address(page, merge_threshold="0.2", panel="export")
    expect_groups(page, merge_threshold=0.2)
    expect(page.locator(MERGE)).to_have_value("0.2")


@pytest.mark.parametrize("fault", ["offline", "proxy", "refused"])
def test_a_failed_regrouping_says_so_and_the_next_one_recovers(visit, address, fault):
    page = visit(JAGUAR)
    answers = {
        "offline": lambda route: route.abort(),
        "proxy": lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"),
        "refused": lambda route: route.continue_(url=f"{address}/?upload=gone"),
    }
    page.route(re.compile("merge_threshold=0.95"), answers[fault])
    slide(page, MERGE, 0.95)
    expect(page.get_by_role("alert")).to_contain_text("expired" if fault == "refused" else "did not answer")
    expect_groups(page)
    expect(page.locator("#automatic-merge_threshold")).to_have_attribute("aria-pressed", "true")
    slide(page, MERGE, 0.8)
    expect_groups(page, merge_threshold=0.8)
    expect(page.locator("#alert")).to_be_empty()


def test_a_search_shows_that_it_is_under_way(visit):
    page = visit("/")
    page.route("**/?q=*", lambda route: route.fulfill(status=204))  # the browser stays on the page
    page.get_by_role("searchbox").fill("jaguar")
    page.keyboard.press("Enter")
    expect(page.locator(".search [role=status]")).to_have_text("Searching…")


@pytest.mark.parametrize("link", ["#swap", "#pin", "#versus-1-1"])
def test_side_b_takes_a_move_that_is_not_answered_yet(visit, link):
    page = visit(JAGUAR + "&panel=compare&merge_threshold=0.5&min_base_score=3&versus=algorithm%3Dstc")
    with hold(page):
        slide(page, MERGE, 0.2)
        page.click("#automatic-min_base_score")
        page.click(link)
    page.wait_for_url(lambda url: state(url)["versus"] != "algorithm=stc")
    versus = state("?" + state(page.url)["versus"])
    assert (versus["merge_threshold"], versus.get("min_base_score")) == ("0.2", None)
    assert state(page.url).get("merge_threshold") == (None if link == "#swap" else "0.2")


def test_a_download_takes_a_move_that_is_not_answered_yet(visit):
    page = visit(JAGUAR + "&panel=export&merge_threshold=0.5")
    with page.expect_download() as download, hold(page):
        slide(page, MERGE, 0.2)
        page.get_by_role("link", name="JSON", exact=True).click()
    assert json.loads(download.value.path().read_bytes())["merge_threshold"] == 0.2


def test_nothing_typed_or_clicked_before_a_reply_is_lost(visit):
    page = visit(JAGUAR + "&panel=settings")
    with hold(page):
        page.get_by_label("Extra stop words").fill("review")
        page.keyboard.press("Tab")
        page.keyboard.type("first")
    settle(page)
    page.keyboard.type(" words")
    expect(page.get_by_label("Banned labels")).to_have_value("first words")
    page.locator(LABELS).first.click(delay=200)  # the reply to the typing comes while the button is down
    settle(page)
    assert state(page.url).keys() >= {"group"}
    expect_address(page, extra_stop_words="review", banned_labels="first words")


def test_a_refused_setting_is_named_and_takes_no_other_change_with_it(visit):
    page = visit(JAGUAR + "&panel=settings&max_labels=2")
    with hold(page):
        page.get_by_label("Most frequent terms").fill("0")
        page.click("#as-treemap")
    expect_address(page, view="treemap", max_term_share=None)
    expect(page.get_by_role("alert")).to_contain_text("greater than 0")
    expect(page.get_by_label("Most frequent terms")).to_have_attribute("aria-invalid", "true")
    page.get_by_role("alert").get_by_label("Close").click()
    expect(page.locator("#alert")).to_be_empty()


def test_a_failed_change_can_be_tried_again(visit):
    page = visit(JAGUAR)
    page.route("**/?*", lambda route: route.abort(), times=1)
    slide(page, MERGE, 0.8)
    page.get_by_role("button", name="Try again").click()
    expect_groups(page, merge_threshold=0.8)
