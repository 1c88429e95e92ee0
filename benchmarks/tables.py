"""Print Markdown tables a row at a time, as the figures come in."""

import os

_WIDTH = 15


def section(title: str) -> None:
    """With the machine's load, which tells whether the figures can be trusted."""
    print(f"\n{title} (load average {os.getloadavg()[0]:.1f})\n", flush=True)


def heading(*names: str) -> None:
    row(*names)
    row(*["-" * _WIDTH] * len(names))


def row(*cells: str | float) -> None:
    print("|", " | ".join(_text(cell).ljust(_WIDTH) for cell in cells), "|", flush=True)


def _text(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if isinstance(cell, int) or cell >= 100 else f"{cell:#.3g}"
