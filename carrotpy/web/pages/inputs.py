"""The documents that a state names: a search, an upload, saved groups, or an upload sorted into those."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from carrotpy.documents import Search
from carrotpy.features.embeddings import Progress, model_names
from carrotpy.result import Result, load
from carrotpy.web.pages import background
from carrotpy.web.pages.state import State
from carrotpy.web.rates import count_job
from carrotpy.web.results import Results
from carrotpy.web.store import store
from carrotpy.web.traffic import take_turn


class Saved(Results):
    """Documents whose groups are given."""

    def __init__(self, search: Search, result: Result, key: Hashable) -> None:
        super().__init__(search, store().limits, key)
        self.result = result

    @property
    def nbytes(self) -> int:
        return super().nbytes + self.result.explainer.collection.nbytes


def results_for(state: State) -> Results:
    """Raises NotReady while a model reads them."""
    subject = state.subject
    saved = _saved(state.view.saved) if state.view.saved else None
    if not subject.upload:
        results = saved or store().search(subject.source, subject.q, subject.results, subject.found)
    else:
        results = store().upload(subject.upload, state.options, subject.q)
        if saved:
            return _sorted_into(saved, results, store().expires(subject.upload))
    return _embedded(results) if subject.use_model and not saved and results.search.documents else results


def _embedded(results: Results) -> Results:
    return store().embedded_if_ready(results) or background.outcome(
        results.key, partial(store().embedded, results)
    )


def _saved(token: str) -> Saved:
    expires = store().expires(token)
    key = ("saved", token)

    def read() -> tuple[Saved, float]:
        result = load(store().get(token)[0], limits=store().limits)
        return Saved(Search(result.query, result.documents), result, key), expires

    if (saved := store().cache.get(key)) is None:
        count_job()
        take_turn()
        saved = store().cache.fill(key, read)
    return store().lend(saved)


def _sorted_into(saved: Saved, new: Results, expires: float) -> Saved:
    key = (saved.key, new.key)
    model, limits = store().settings.model, store().limits

    def assign(progress: Progress | None = None) -> Result:
        allowed = model_names(model) if model else ()
        return saved.result.apply(new.search.documents, models=allowed, progress=progress, limits=limits)

    if (assigned := store().cache.get(key)) is None:
        if saved.result.model:
            result = background.outcome(key, assign)
        else:
            take_turn()
            result = assign()
        assigned = Saved(new.search, replace(result, subject=[]), key)  # that was the old documents' subject
        store().cache.keep(key, assigned, expires)
    return store().lend(assigned)
