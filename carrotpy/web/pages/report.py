"""Groups as one HTML file, which has its styles and its script inside and asks nothing of any host."""

from base64 import b64encode
from hashlib import sha256

from flask import render_template

from carrotpy.documents import Search
from carrotpy.result import Result
from carrotpy.web.pages.charts import MOST_COLOURS, Chart
from carrotpy.web.pages.columns import Column, Columns
from carrotpy.web.pages.groups import groups_of, holders, walk
from carrotpy.web.pages.listing import SNIPPET_CHARACTERS, Marked, all_facts, brief_facts
from carrotpy.web.pages.sides import Side, totals
from carrotpy.web.pages.sites import site_of
from carrotpy.web.pages.standalone import rendering_in_english, static_text
from carrotpy.web.pages.state import View

STYLES = ("base.css", "groups.css", "results.css", "charts.css", "report.css")
MOST_CHARTS = 3


def report(search: Search, result: Result, title: str, view: View) -> bytes:
    """The view names the fields to show, sum and chart. If it has none to chart, suitable ones are chosen."""
    columns = Columns(result.documents)
    shown, summed = columns.shown(view.show), columns.summed(view.total)
    charted = columns.named([view.split]) or [column for column in columns.usual if _makes_a_chart(column)]
    side = Side.of(groups_of(result), summed)
    script = static_text("report.js")
    html = render_template(
        "report/file.html",
        title=title,
        search=search,
        result=result,
        side=side,
        holders=holders(range(len(result.documents)), walk(side.groups)),
        summed=summed,
        totals=totals(summed, range(len(result.documents))),
        charts=[Chart(column) for column in charted[:MOST_CHARTS]],
        brief_facts=lambda position: brief_facts(shown, position),
        all_facts=all_facts if len(columns) > len(shown) else lambda document: [],
        is_long=lambda text: Marked(text).exceeds(SNIPPET_CHARACTERS),
        site_of=site_of,
        styles=static_text(*STYLES),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return html.encode(errors="replace")


def standalone(search: Search, result: Result) -> bytes:
    """The same file in English, outside the web app."""
    with rendering_in_english():
        return report(search, result, search.query, View())


def _makes_a_chart(column: Column) -> bool:
    """Whether the few buckets that get a colour hold most of the documents."""
    sizes = [len(members) for members in column.facet.members.values()]
    return column.facet.is_ordered or 2 * sum(sizes[:MOST_COLOURS]) > max(sum(sizes), 4 * MOST_COLOURS)
