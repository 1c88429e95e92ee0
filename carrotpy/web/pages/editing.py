"""The form that corrects the groups: from what it sends to a state with one more edit."""

from werkzeug.datastructures import MultiDict

from carrotpy.errors import InputError
from carrotpy.web.pages import edits
from carrotpy.web.pages.edits import Edit, Reference
from carrotpy.web.pages.grouped import Grouped
from carrotpy.web.pages.groups import OTHER, SEPARATOR, Group, groups_of, walk
from carrotpy.web.pages.state import State

NEW = "(new)"


def edited(grouped: Grouped, seen: Grouped, form: MultiDict[str, str]) -> State:
    """The form names groups as they were `seen`. Those that are chosen stay so, under their new keys."""
    edit = _edit(seen, form)
    result = edit.applied(grouped.replay.result, grouped.fingerprints)
    if result is None:
        raise InputError("The groups have changed meanwhile. Choose the group again.")
    keys = {group.cluster.id if group.cluster else None: group.key for group in walk(groups_of(result))}
    chosen = [group for key in grouped.view.group if (group := grouped.named(key))]
    ids = [group.cluster.id if group.cluster else None for group in chosen]
    if edit.kind == "merge" and result.edits:
        ids = [result.edits[-1].ids[0]]
    token = edits.keep([*grouped.edits, edit])
    return grouped.state.viewing(edits=token, undone=0, group=tuple(keys[id] for id in ids if id in keys))


def _edit(seen: Grouped, form: MultiDict[str, str]) -> Edit:
    kind, label = form.get("kind"), " ".join(form.get("label", "").split())
    keys = [key for key in dict.fromkeys(form.getlist("target")) if key not in ("", OTHER, NEW)]
    groups = [_group(seen, key) for key in keys]
    if kind == "merge":  # a group takes in its subgroups, and not the other way
        groups.sort(key=lambda own: any(own.key.startswith(other.key + SEPARATOR) for other in groups))
    references = [Reference.to(group, seen.fingerprints) for group in groups]
    if kind == "rename" and references:
        return Edit(kind="rename", groups=references[:1], label=label)
    if kind == "merge" and len(references) > 1:
        return Edit(kind="merge", groups=references)
    if kind != "move":
        raise InputError("Choose the groups first.")
    documents = [int(text) for text in form.getlist("result") if text.isdecimal() and len(text) < 20]
    if not documents:
        raise InputError("Tick the results to move first.")
    if references or OTHER in form.getlist("target"):
        return Edit(kind="move", groups=references[:1], documents=documents)
    if not label:
        raise InputError("Choose a group to move them to, or name a new one.")
    return Edit(kind="new_group", documents=documents, label=label)


def _group(seen: Grouped, key: str) -> Group:
    group = seen.named(key)
    if group is None or group.is_other:
        raise InputError("The groups have changed meanwhile. Choose the group again.")
    return group
