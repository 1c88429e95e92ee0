"""Every message that the interface can show, found in the templates, the code and the models."""

import ast
from pathlib import Path

from babel.messages.extract import extract_from_dir
from werkzeug import exceptions

import carrotpy
from carrotpy.files.options import ReadOptions
from carrotpy.limits import Limits
from carrotpy.parameters import Parameters
from carrotpy.paths import TEMPLATES
from carrotpy.sources.registry import BUILT_IN
from carrotpy.web.pages.i18n import without_settings

PACKAGE = Path(carrotpy.__path__[0])
NEVER_IN_A_PAGE = (
    *("cli/", "evaluation/", "text/", "web/service/", "config.py", "pipeline.py", "fields/frames.py"),
    *("fields/records.py", "queries/collecting.py", "queries/model.py", "sources/registry.py"),
    *("sources/index/update.py", "web/guards.py"),
)
"""Their errors are for programmers and operators, or come only from the command."""
BUILT_IN_ERRORS = {"ValueError", "TypeError", "KeyError", "AttributeError", "OSError", "RuntimeError"}
MARKS = {"translatable", "Unavailable", "NoFixture", "TooManyRequests", "__init__"}
COMPOSED = [
    "{}: {}",
    "Invalid parameter {}: {}.",
    "Input should be {}",
    "{}' or '{}",
    *(f"{side} than{equal} {{}}" for side in ("greater", "less") for equal in ("", " or equal to")),
    "a finite number",
    "a valid boolean, unable to interpret input",
    "a valid integer, unable to parse string as an integer",
    "a valid number, unable to parse string as a number",
    "String should have at most {} characters",
    "Tuple should have at most {} items after validation, not {}",
    *(
        error.description
        for error in (exceptions.BadRequest, exceptions.NotFound, exceptions.MethodNotAllowed)
    ),
    *(field.title for field in Limits.model_fields.values()),
]
"""What is put together from parts, some of them pydantic's or Werkzeug's."""


def messages():
    """Those that are looked up as they stand, each in the singular."""
    jinja = {"**.html": {"trimmed": "true", "silent": "false"}}
    found = [
        *extract_from_dir(TEMPLATES, [("**.html", "jinja2.ext:babel_extract")], jinja),
        *extract_from_dir(PACKAGE / "web", [("**.py", "python")]),
    ]
    fields = [*Parameters.model_fields.values(), *ReadOptions.model_fields.values()]
    return dict.fromkeys(
        [
            *(message if isinstance(message, str) else message[0] for _, _, message, _, _ in found),
            *(text for field in fields for text in (field.title, field.description)),
            *(table["title"] for table in BUILT_IN.values()),
        ]
    )


def templates():
    """Those of errors and marked texts, with {} for each value."""
    found = list(COMPOSED)
    for path in sorted(PACKAGE.rglob("*.py")):
        if not path.relative_to(PACKAGE).as_posix().startswith(NEVER_IN_A_PAGE):
            calls = (node for node in ast.walk(ast.parse(path.read_bytes())) if _gives_a_message(node))
            found += (without_settings(text) for call in calls for text in _texts(call.args[0]))
    return dict.fromkeys(text for text in found if text != "{}.")


def _gives_a_message(node):
    if not (isinstance(node, ast.Call) and node.args):
        return False
    name = ast.unparse(node.func).rpartition(".")[2]
    return name in MARKS or (name.endswith("Error") and name not in BUILT_IN_ERRORS)


def _texts(node):
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(parts):
            return ["".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)]
        case ast.IfExp(_, one, other):
            return [*_texts(one), *_texts(other)]
    return []
