"""Correcting, filtering and taking away the groups of a file, in Chromium."""

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from carrotpy.cli import main
from tests.page.browsing import LABELS, MERGE, hold, settle, slide, state
from tests.page.reading import exported, upload
from tests.page.tickets import as_csv, tickets

ROWS = tickets()


@pytest.fixture
def table(client):
    return upload(client, as_csv(ROWS), "tickets.csv").replace("&panel=file", "")


def test_groups_are_renamed_merged_and_moved_and_that_outlasts_a_reload_and_a_slider(visit, table):
    page = visit(table)
    page.locator(LABELS).first.click()
    page.click("#edit")
    page.get_by_label("Name", exact=True).fill("Mine")
    page.keyboard.press("Enter")
    expect(page.locator("#results-title")).to_have_text("Mine")

    page.locator("[name=result]").first.check()
    page.get_by_label("Move to").select_option("(new)")
    page.get_by_label("The new group’s name").fill("Odd one")
    page.click("#move-button")
    expect(page.locator(LABELS).last).to_have_text("Odd one")
    expect(page.locator("[name=result]:checked")).to_have_count(0)
    page.get_by_label("Merge with").select_option("Odd one")
    page.click("#merge-button")
    expect(page.locator("#edits")).to_contain_text("3 edits")
    expect(page.locator("#results-title")).to_have_text("Mine")

    page.reload()
    page.locator(MERGE).press("ArrowRight")
    settle(page)
    expect(page.locator("#results-title")).to_have_text("Mine")
    with hold(page):
        page.click("#undo")
        page.click("#undo")
    settle(page)
    expect(page.locator("#edits")).to_contain_text("1 edit,")


def test_an_edit_made_before_a_slider_is_answered_is_of_the_group_on_screen(visit, client, table):
    first = exported(client, table).json["clusters"][0]
    page = visit(f"{table}&edit=on&group={first['labels'][0]}")
    with hold(page):
        page.locator(MERGE).press("ArrowLeft")
        page.get_by_label("Name", exact=True).fill("Mine")
        page.keyboard.press("Enter")
    settle(page)
    groups = exported(client, page.url[page.url.index("/?") :]).json["clusters"]
    (mine,) = (group["documents"] for group in groups if group["labels"] == ["Mine"])
    assert 2 * len(set(mine) & set(first["documents"])) > len(first["documents"])
    assert "merge_threshold" in state(page.url)


def test_fields_and_the_search_box_narrow_the_results_and_back_widens_them(visit, table):
    page = visit(f"{table}&panel=fields")
    page.get_by_label("Split and filter by").select_option("channel")
    page.check("#total-1")
    page.locator("#chart a", has_text="chat").click()
    page.get_by_role("searchbox").fill("parcels")
    page.keyboard.press("Enter")
    wanted = [row for row in ROWS if row["channel"] == "chat" and "parcel" in row["title"]]
    expect(page.locator(".hits > li")).to_have_count(len(wanted))
    expect(page.locator("#facts")).to_contain_text(f"clicks {sum(row['clicks'] for row in wanted):,}")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("")


def test_a_new_file_is_sorted_into_the_groups_on_screen(visit, table, tmp_path):
    (tmp_path / "june.csv").write_bytes(as_csv(tickets(seed=1, count=30)))
    page = visit(f"{table}&panel=export")
    slide(page, MERGE, 0.7)
    settle(page)
    shown = page.locator(LABELS).all_inner_texts()
    page.click("#sort-into summary")
    page.set_input_files("#file", tmp_path / "june.csv")
    expect(page.locator("#facts")).to_contain_text("30 results")
    expect(page.locator(LABELS)).to_have_text(shown)


def test_the_commands_report_is_the_pages_and_works_with_no_host(browser, client, table, tmp_path):
    (tmp_path / "tickets.csv").write_bytes(as_csv(ROWS))
    report = tmp_path / "report.html"
    assert (
        CliRunner().invoke(main, ["cluster", str(tmp_path / "tickets.csv"), "-o", str(report)]).exit_code == 0
    )
    assert report.read_text("utf-8") == exported(client, table, "html").text.replace("tickets.csv", "Groups")

    page, asked = browser.new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda line: asked.append(line.text))
    page.goto(report.as_uri())
    expect(page.locator(".hits > li:visible")).to_have_count(len(ROWS))
    assert page.locator(".tile").count() > 1 < page.locator("svg.chart").count()
    page.locator(LABELS).first.click()
    members = exported(client, table).json["clusters"][0]["documents"]
    assert (
        page.locator(".hits > li:visible").evaluate_all("all => all.map((item) => item.value - 1)") == members
    )
    page.close()
    assert asked == [report.as_uri()]


def test_a_download_is_named_after_the_upload(client, table):
    assert exported(client, table, "carrot").headers["Content-Disposition"].endswith("=tickets-groups.carrot")
