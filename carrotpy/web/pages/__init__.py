"""The page: search, explore the groups, and tune them."""

from flask import Blueprint

from carrotpy.web.pages import chrome, downloads, failures, i18n, views

blueprint = Blueprint("pages", __name__)
blueprint.record_once(lambda state: i18n.install(state.app.jinja_env))
chrome.install(blueprint)
downloads.install(blueprint)
failures.install(blueprint)
views.install(blueprint)
