"""Choosing, navigating and settings, in Chromium."""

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
    expect_address,
    expect_groups,
    settle,
    slide,
    state,
)
from tests.page.harness import make_app, serving
from tests.page.reading import expected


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


def test_a_bad_value_that_is_folded_away_is_shown_and_blocks_no_other(visit):
    page = visit(JAGUAR + "&panel=settings&max_labels=2")
    page.get_by_label("Smallest group").fill("1")
    page.keyboard.press("Tab")
    page.click("#fine-settings-title")
    page.get_by_label("Algorithm").select_option("stc")
    expect_address(page, algorithm="stc")
    page.click("#apply")
    expect(page.get_by_label("Smallest group")).to_be_focused()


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
