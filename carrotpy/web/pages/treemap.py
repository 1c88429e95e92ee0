"""Squarified treemaps (Bruls, Huizing and van Wijk), in percent of the drawing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from carrotpy.web.pages.groups import Group

MOST_TILES = 60
HUES = 8
UPRIGHT, WIDE = (100, 130), (220, 100)
"""The width and height of the page's treemap and the report's. The style sheets have the same ratios."""
HEADING = 7
SMALLEST_PARENT = 24
"""Its shorter side."""
SMALLEST_CHILD = 9
"""The side of a square of its area. It may be half as narrow."""


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def in_percent(self, frame: "Box") -> "Box":
        across, down = 100 / frame.width, 100 / frame.height
        return Box(self.x * across, self.y * down, self.width * across, self.height * down)


class Tile(NamedTuple):
    group: Group
    box: Box
    hue: int | None
    """None for Other."""
    kind: str
    """`leaf`, or `parent` followed by each `child` that is drawn over it."""


def tiles(groups: Sequence[Group], *, wide: bool = False) -> Iterator[Tile]:
    """The largest groups, with their subgroups inside them where there is room."""
    largest = _largest(groups, sum(_sizes(groups)) / 1e6)
    frame = Box(0, 0, *(WIDE if wide else UPRIGHT))
    boxes = squarify(_sizes(largest), frame)
    for number, (group, box) in enumerate(zip(largest, boxes, strict=True)):
        hue = None if group.is_other else number % HUES
        has_room = min(box.width, box.height) >= SMALLEST_PARENT
        min_weight = group.weight * SMALLEST_CHILD**2 / (box.width * box.height)
        children = _largest(group.children, min_weight) if has_room else []
        children = children if len(children) > 1 else []
        yield Tile(group, box.in_percent(frame), hue, "parent" if children else "leaf")
        inside = Box(box.x + 0.7, box.y + HEADING, box.width - 1.4, box.height - HEADING - 0.7)
        sizes = _sizes(children)
        rest = [group.weight - sum(sizes)] if group.weight > 1.001 * sum(sizes) else []  # left bare
        for child, child_box in zip(children, squarify(sizes + rest, inside), strict=False):
            if min(child_box.width, child_box.height) >= SMALLEST_CHILD / 2:
                yield Tile(child, child_box.in_percent(frame), hue, "child")


def squarify(sizes: Sequence[float], box: Box) -> list[Box]:
    """Fill a box with one of each size, in order. A strip grows while that makes its boxes squarer."""
    x, y, width, height = box
    areas = [size * width * height / sum(sizes) for size in sizes]
    boxes = []
    while areas:
        side, count = min(width, height), 1
        while count < len(areas) and _worst(areas[: count + 1], side) <= _worst(areas[:count], side):
            count += 1
        strip, areas = areas[:count], areas[count:]
        depth, along = sum(strip) / side, 0.0
        for area in strip:
            length = area / depth
            boxes.append(
                Box(x, y + along, depth, length) if width > height else Box(x + along, y, length, depth)
            )
            along += length
        if width > height:
            x, width = x + depth, width - depth
        else:
            y, height = y + depth, height - depth
    return boxes


def _worst(strip: Sequence[float], side: float) -> float:
    """The most elongated box of a strip, as its long side over its short one."""
    square = (sum(strip) / side) ** 2
    return max(max(strip) / square, square / min(strip))


def _largest(groups: Sequence[Group], min_weight: float) -> list[Group]:
    """Those that are large enough to draw, in order, but with Other last."""
    visible = sorted(
        (group for group in groups if group.weight > min_weight), key=lambda group: -group.weight
    )
    return sorted(visible[:MOST_TILES], key=lambda group: group.is_other)


def _sizes(groups: Sequence[Group]) -> list[float]:
    return [group.weight for group in groups]
