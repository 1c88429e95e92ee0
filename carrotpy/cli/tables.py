"""`carrotpy tables`: rebuild the tables in `dictionaries/` from corpora."""

from collections.abc import Iterable
from pathlib import Path

import click

corpus = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("tables")
@click.option(
    "--polish", type=corpus, multiple=True, help="A file of Polish records or lines. May be repeated."
)
@click.option("--english", type=corpus, multiple=True, help="The same, in English.")
@click.option(
    "--wordnet",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="WordNet 3.0's folder, for better English parts of speech.",
)
@click.option(
    "--into", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write."
)
@click.option(
    "--endings", type=click.IntRange(1), default=500, show_default=True, help="How many endings to keep."
)
def command(
    polish: tuple[Path, ...], english: tuple[Path, ...], wordnet: Path | None, into: Path, endings: int
) -> None:
    """Rebuild the quasi-stemmer's endings and other word tables from corpora."""
    from carrotpy.text.derivation import derive
    from carrotpy.text.wordnet import WordNet

    if not polish and not english:
        raise click.UsageError("Give a corpus with --polish, --english or both.")
    tables = derive(_texts(polish), _texts(english), endings, WordNet(wordnet) if wordnet else None)
    into.mkdir(parents=True, exist_ok=True)
    for name, (heading, lines) in tables.items():
        comment = f"# {heading}\n# Made by `carrotpy tables`."
        (into / name).write_text("\n".join([comment, *lines, ""]), encoding="utf-8", newline="\n")
        click.echo(into / name)


def _texts(paths: Iterable[Path]) -> list[str]:
    from carrotpy.files.reading import read_path

    searches = [search for path in paths for search in read_path(path).searches]
    return [document.snippet or document.title for search in searches for document in search.documents]
