"""The flows, in Chromium."""

import json
import re
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from carrotpy.cli import main
from tests.page.browsing import (
    JAGUAR,
    LABELS,
    MERGE,
    SCORE,
    Finger,
    expect_address,
    expect_groups,
    hold,
    settle,
    slide,
    state,
)
from tests.page.harness import make_app, serving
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


def test_back_and_forward_restore_the_whole_view(visit):
    page = visit(JAGUAR)
    first, second, *_ = (group.labels[0] for group in expected("jaguar").clusters)
    page.locator(LABELS).first.click()
    page.get_by_label(f"Also choose: {second}", exact=True).click()
    expect(page.locator("#results-title")).to_have_text(f"{first} + {second}")
    page.click("#as-treemap")
    expect(page.locator(".tile[aria-current]")).to_have_count(2)
    page.go_back()
    expect(page.locator(".group[aria-current]")).to_have_count(2)
    page.go_back()
    expect(page.locator("#results-title")).to_have_text(first)
    page.go_forward()
    expect(page.locator("#results-title")).to_have_text(f"{first} + {second}")


def test_tiles_choose_groups_and_shift_adds_one(visit):
    page = visit(JAGUAR + "&view=treemap")
    page.locator(".tile.leaf").nth(0).click()
    expect(page.locator(".tile[aria-current]")).to_have_count(1)
    page.locator(".tile.leaf").nth(1).click(modifiers=["Shift"])
    expect(page.locator(".tile[aria-current]")).to_have_count(2)
    assert page.url.count("group=") == 2


def test_a_click_on_the_map_sets_both_sliders(visit):
    page = visit(JAGUAR)
    page.click("#panel-map")
    wanted = state(page.get_attribute("#groups-4-8", "href"))
    page.click("#groups-4-8")
    expect(page.locator(MERGE)).to_have_value(wanted["merge_threshold"])
    expect(page.locator(SCORE)).to_have_value(wanted["min_base_score"])
    expect(page.locator("#groups-4-8")).to_have_attribute("aria-current", "true")


def test_settings_apply_at_once_and_pass_to_the_next_search(visit):
    page = visit(JAGUAR + "&panel=settings")
    slide(page, MERGE, 0.7)
    expect_address(page, merge_threshold="0.7")
    page.click("#fine-settings-title")
    page.get_by_label("Algorithm").select_option("stc")
    expect_groups(page, algorithm="stc", merge_threshold=0.7)
    expect(page.get_by_label("Smallest group")).to_be_visible()
    page.get_by_role("searchbox").fill("zamek")
    page.keyboard.press("Enter")
    expect_address(page, q="zamek", algorithm="stc", merge_threshold=None, state=None)


def test_the_keyboard_alone_chooses_a_group_and_moves_a_slider(visit):
    page = visit(JAGUAR)

    def tab_to(selector):
        for _ in range(150):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to(".group")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".hits > li").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".group[aria-current]")).to_be_focused()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Space")
    expect(page.locator(".group[aria-current]")).to_have_count(2)
    tab_to(SCORE)
    before = float(page.input_value(SCORE))
    page.keyboard.press("PageUp")
    assert float(page.input_value(SCORE)) > 1.1 * before
    expect_address(page, min_base_score=page.input_value(SCORE))


def test_searching_choosing_and_sliding_work_without_scripts(visit):
    page = visit("/", java_script_enabled=False)
    page.get_by_role("searchbox").fill("jaguar")
    page.get_by_role("button", name="Search").click()
    page.locator(LABELS).nth(1).click()
    expect(page.locator(".hits > li")).to_have_count(len(expected("jaguar").clusters[1].documents))
    page.locator(MERGE).press("End")
    page.get_by_role("button", name="Apply").click()
    expect_address(page, q="jaguar", merge_threshold="1")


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


def test_language_and_theme_can_be_chosen_without_losing_the_state(visit):
    page = visit(JAGUAR + "&merge_threshold=0.25")
    page.get_by_role("button", name="Polski").click()
    page.get_by_role("button", name="Ciemny motyw").click()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(page.locator(".slider .value").first).to_have_text("0,25")


def test_settings_can_be_copied(visit):
    page = visit(JAGUAR + "&panel=export", permissions=["clipboard-read", "clipboard-write"])
    slide(page, MERGE, 0.7)
    expect_address(page, merge_threshold="0.7")
    page.click("#copy-command")
    expect(page.locator("#copy-command")).to_have_text("Copied")
    command = page.evaluate("navigator.clipboard.readText()")
    assert command == "carrotpy search jaguar --source samples --merge-threshold 0.7"


def test_a_file_is_opened_changed_and_exported_under_a_path_prefix(visit, tmp_path, wiki):
    rows = [
        "solar panels,owl",
        "cheap solar panels,fox",
        "violin,heat pumps",
        "chess,noisy heat pumps",
        "tea,x",
    ]
    (tmp_path / "notes.csv").write_text("\n".join(["title,remark", *rows]))
    with serving(make_app(tmp_path, wiki.url, prefix="/carrot")) as server:
        page, asked = visit("/carrot/", server=server), []
        page.on("request", lambda request: asked.append(urlsplit(request.url).path))
        page.set_input_files("#file", tmp_path / "notes.csv")
        page.get_by_label("Title", exact=True).select_option("")
        page.get_by_label("Text", exact=True).select_option("remark")
        page.get_by_role("button", name="Apply").click()
        expect(page.locator(LABELS)).to_have_text(["heat pumps"])
        page.click("#panel-export")
        with page.expect_download() as download:
            page.get_by_role("link", name="CSV", exact=True).click()
        assert "heat pumps" in download.value.path().read_text("utf-8-sig")
    assert all(path.startswith("/carrot/") for path in asked)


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


def test_the_groups_found_in_other_come_into_view(visit):
    page = visit(JAGUAR + "&algorithm=stc&min_base_score=30&group=(other)")
    page.set_viewport_size({"width": 1280, "height": 400})
    page.click("#regroup")
    expect(page.locator("#regrouped .chips a").first).to_be_in_viewport()


def test_a_query_clusters_arrow_takes_no_line_of_its_own(visit, tmp_path):
    report = tmp_path / "report.html"
    CliRunner().invoke(main, ["queries", "cluster", "--example", "--k", "3", "--output", str(report)])
    page = visit("/")
    page.route("**/report", lambda route: route.fulfill(path=report))
    page.goto("/report")
    rows = "line => getComputedStyle(line).gridTemplateRows.split(' ').length"
    assert page.locator(".needs summary").first.evaluate(rows) == 1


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


def test_a_bad_value_that_is_folded_away_is_shown_and_blocks_no_other(visit):
    page = visit(JAGUAR + "&panel=settings&max_labels=2")
    page.get_by_label("Smallest group").fill("1")
    page.keyboard.press("Tab")
    page.click("#fine-settings-title")
    page.get_by_label("Algorithm").select_option("stc")
    expect_address(page, algorithm="stc")
    page.click("#apply")
    expect(page.get_by_label("Smallest group")).to_be_focused()


def test_a_failed_change_can_be_tried_again(visit):
    page = visit(JAGUAR)
    page.route("**/?*", lambda route: route.abort(), times=1)
    slide(page, MERGE, 0.8)
    page.get_by_role("button", name="Try again").click()
    expect_groups(page, merge_threshold=0.8)


def test_a_double_click_chooses_a_group(visit):
    page = visit(JAGUAR)
    label = page.locator(LABELS).first
    label.click()
    settle(page)
    label.dblclick(delay=120)
    settle(page)
    assert state(page.url)["group"] == label.inner_text()


def test_on_a_phone_choosing_a_group_shows_its_results(visit):
    page = visit(JAGUAR, 360, has_touch=True)
    page.locator(LABELS).nth(1).tap()
    settle(page)
    expect(page.locator(".hits > li").first).to_be_in_viewport(ratio=1)
    page.click("#to-groups")
    expect(page.locator(".group[aria-current]")).to_be_in_viewport()


def test_a_file_past_the_limit_is_refused_at_once_and_the_form_still_works(visit, tmp_path):
    with (tmp_path / "large.txt").open("wb") as file:
        file.truncate(33 * 2**20)
    (tmp_path / "small.txt").write_text("owls")
    page = visit("/upload")
    page.set_input_files("#file", tmp_path / "large.txt")
    expect(page.locator(".too-large")).to_have_text("That is too large: the limit is 32 MB.")
    for _ in range(2):
        page.set_input_files("#file", tmp_path / "small.txt")
        page.wait_for_url("**/?upload=*")
        page.go_back()
