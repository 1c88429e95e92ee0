"""Fit the default algorithm's weights to the labelled sets, and write carrotpy/weights.json.

    python -m benchmarks.fit DATA                  the weights for words, and then those for embeddings
    python -m benchmarks.fit DATA --leave-out      fit without each set in turn, and score that set

It needs the `models` extra. Gradient descent lowers the log loss of "these two documents share a subtopic",
less smooth forms of the adjusted Rand index and of each subtopic's F-measure. It runs through the product's
own functions in grouping/walks.py. The cut is then calibrated on the real scores.
"""

import argparse
import json
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor

from benchmarks.labelled import SETS, Labelled, load
from carrotpy import Parameters, Pipeline
from carrotpy.evaluation.measures import Scores, mean, score
from carrotpy.features.centroids import DenseCentroids, SparseCentroids
from carrotpy.features.lists import Lists
from carrotpy.features.phrases import fewest_uses
from carrotpy.features.terms import count_terms, describe, is_evidence, usual_length
from carrotpy.features.vectors import MAX_AMOUNT, REPEAT_POWER, Vectors
from carrotpy.grouping import space, walks
from carrotpy.grouping.hierarchy import USUAL_CHANCE
from carrotpy.grouping.units import gather
from carrotpy.weights import FILE, FITTED, Places, Terms, Traits, Walk, Weights

STEPS, LEARNING_RATE = 400, 0.05
SPARSITY = 0.015  # the penalty on each term's weight, and on each dependence on a trait

LOG_LOSS, SMALL_TOPICS = 0.5, 1.5  # their weights in the loss, beside that of the adjusted Rand index
STEEPNESS = 3.0  # of the sigmoid that stands in for the cut
UNJUDGED = 0.5  # how far a document with no subtopic counts against the group that has it
RESULT_PAGES, MANY_INPUTS = 2.0, 15  # the weight of a set with so many inputs, which are pages of results
SMALL_INPUT = 25

CALIBRATION_STEPS = {"bias": 0.15, "margin": 0.08, "expected": 0.1}
FOUND = 0.3  # its weight in a set's score, beside ari
CLEAR_GAIN = 0.001  # in the mean of those scores


class Example:
    """One input, with all that does not depend on the weights worked out."""

    def __init__(self, labelled: Labelled) -> None:
        pipeline = Pipeline(labelled.search.documents, labelled.search.query, embeddings=labelled.embeddings)
        self.corpus = corpus = pipeline.corpus(Parameters())
        # The amounts are linear in what each place is worth, so one count for each place gives them all.
        each = [count_terms(corpus.analysis, corpus.urls, worth) for worth in np.eye(len(Places._fields) + 1)]
        counts = each[0]
        columns = np.flatnonzero(is_evidence(corpus, counts))
        kept = np.isin(counts.columns, columns)
        is_shared = counts.holders[columns] >= fewest_uses(corpus.size)
        self.width = int(is_shared.sum())
        self.row_share = usual_length(counts.offsets) / len(counts.columns)
        self.amounts = torch.tensor(np.array([own.amounts[kept] for own in each]))
        self.traits = torch.tensor(describe(corpus.analysis, counts, columns))
        self.rows = torch.tensor(Lists(counts.offsets, counts.columns).owners[kept])
        self.columns = torch.tensor(columns.searchsorted(counts.columns[kept]))
        self.is_shared = torch.tensor(is_shared)[self.columns]
        self.shared_columns = torch.tensor(is_shared.cumsum() - 1)[self.columns][self.is_shared]

        names: dict[str, int] = {}
        self.topics = np.full(corpus.size + 1, -1)
        self.topics[pipeline.rows] = [
            names.setdefault(own[0], len(names)) if own else -1 for own in labelled.search.topics
        ]
        self.topics = self.topics[:-1]

    def loss(self, weights: Weights, with_embeddings: bool) -> Tensor:
        odds, unit_of = self.log_odds(weights, with_embeddings)
        table = np.zeros((len(odds), self.topics.max() + 1), np.float32)
        is_judged = (self.topics >= 0) & (unit_of >= 0)
        np.add.at(table, (unit_of[is_judged], self.topics[is_judged]), 1)
        apart, judged = 1 - np.eye(len(odds), dtype=np.float32), table.sum(axis=1)
        pairs, alike = torch.tensor(np.outer(judged, judged) * apart), torch.tensor(table @ table.T * apart)
        softplus, total = torch.nn.functional.softplus, pairs.sum() + 1
        log_loss = (alike * softplus(-odds) + (pairs - alike) * softplus(odds)).sum() / total
        merged = torch.sigmoid(STEEPNESS * (odds - np.log(USUAL_CHANCE / (1 - USUAL_CHANCE))))
        true, made = alike.sum(), (merged * pairs).sum()
        by_chance = true * made / total
        ari = ((merged * alike).sum() - by_chance) / ((true + made) / 2 - by_chance + 1)

        # Pairs of documents are mostly of the large subtopics, so each subtopic's own F-measure counts too.
        members, others = torch.tensor(table), torch.tensor(apart)
        unjudged = torch.tensor(np.bincount(unit_of[unit_of >= 0], minlength=len(odds)) - judged).float()
        drawn = members.T @ (merged * others)
        right, due = (drawn * members.T).sum(1), (members.T @ others * members.T).sum(1)
        f_measures = 2 * right / (due + drawn @ (members.sum(1) + UNJUDGED * unjudged) + 1e-6)
        return LOG_LOSS * log_loss - ari - SMALL_TOPICS * f_measures.sum() / (due > 0).sum().clip(1)

    def log_odds(self, weights: Weights, with_embeddings: bool) -> tuple[Tensor, Any]:
        """What `space.build_space` finds, in tensors; and each document's unit."""
        corpus, rows = self.corpus, self.rows[self.is_shared]
        worth = torch.cat((torch.ones(1), 2**weights.places))
        entries = (worth @ self.amounts).clip(max=MAX_AMOUNT) ** REPEAT_POWER * (
            2 ** (weights.terms @ self.traits)
        )[self.columns]
        squares = torch.zeros(corpus.size).index_add(0, self.rows, entries**2)
        entries = (
            entries[self.is_shared]
            / (squares + 2**weights.padding * squares.sum() * self.row_share).sqrt()[rows]
        )

        offsets = rows.numpy().searchsorted(np.arange(corpus.size + 1))
        vectors = Vectors(
            offsets, self.shared_columns.numpy().astype(np.int32), entries.detach().numpy(), self.width
        )
        others = [space.centred(corpus.embeddings, corpus.embeddings)] if with_embeddings else []
        unit_of = gather(corpus, [vectors, *others], ~vectors.is_empty | with_embeddings)
        members = Lists.by_key(unit_of, int(unit_of.max()) + 1)
        sizes = torch.tensor(members.lengths).float()
        shares, units = sizes / corpus.size, torch.tensor(unit_of)[rows]

        def between(entries: Tensor) -> Tensor:
            entries, places = entries * (units >= 0), units.clip(0)
            sums = torch.zeros(len(sizes), self.width).index_put((places, self.shared_columns), entries, True)
            own = torch.zeros(len(sizes)).index_add(0, places, entries**2)
            return ((sums @ sums.T - own.diag()) / (sizes.outer(sizes) - sizes.diag()).clip(1)).clip(0)

        words = between(entries)
        traits = space.measure(corpus, words.detach().numpy(), sizes.numpy())
        table = weights.walk_with_embeddings if with_embeddings else weights.walk
        walk = Walk(*table @ torch.tensor(traits).float())
        meaning = 0.0
        for kind in others:
            similarity = torch.tensor(DenseCentroids.of(kind, members).between())
            usual = shares @ similarity @ shares
            meaning = walks.excess(
                similarity, usual, walks.root_mean_square(similarity - usual, shares), walk
            )

        def log_odds(words: Tensor) -> Tensor:
            return walks.log_odds(
                words / walks.root_mean_square(words, shares) + meaning, sizes, shares, walk, torch
            )

        with torch.no_grad():
            first = torch.sigmoid(log_odds(words)).numpy()
        together, holders, usual = space.word_chances(SparseCentroids.of(vectors, members), first)
        factors = walks.word_factors(torch.tensor(together), torch.tensor(holders), usual, walk, torch)
        again = entries * factors[self.shared_columns]
        again = (
            again / torch.ones(corpus.size).index_add(0, rows, again**2 - entries**2).clip(1e-9).sqrt()[rows]
        )
        return log_odds(between(again)), unit_of


def fit(sets: Sequence[Sequence[Example]], start: Weights, with_embeddings: bool) -> Weights:
    """With embeddings, only their own walk is fitted: the words keep their weights."""
    if with_embeddings:
        start = start._replace(walk_with_embeddings=start.walk)
    weights = Weights(*(torch.tensor(np.array(part), dtype=torch.float32) for part in start))
    table = weights.walk_with_embeddings if with_embeddings else weights.walk
    free = [table] if with_embeddings else [weights.places, weights.terms, weights.padding, table]
    optimiser = torch.optim.Adam([part.requires_grad_() for part in free], LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / STEPS)
    random = np.random.default_rng(0)
    for _ in range(STEPS):
        optimiser.zero_grad()
        for examples in sets:
            # As many documents are drawn from a set of result pages as from one of collections, more or less.
            drawn = random.choice(len(examples), 1 + len(examples) // MANY_INPUTS)
            share = (RESULT_PAGES if len(examples) > MANY_INPUTS else 1) / len(drawn)
            for at in drawn:
                (share * examples[at].loss(weights, with_embeddings)).backward()
        (SPARSITY * (table[:, 1:].abs().sum() + weights.terms.abs().sum())).backward()
        if not with_embeddings:
            weights.terms.grad[Terms._fields.index("vague") :] = 0
        optimiser.step()
        schedule.step()
    places, terms, padding, *tables = (part.detach().double().numpy().round(2) for part in weights)
    for own in tables:
        own[:, 1:] *= abs(own[:, 1:]) > 0.015
    return Weights(Places(*places.tolist()), Terms(*terms.tolist()), float(padding), *tables)


def write(weights: Weights) -> None:
    def by_name(table: Any) -> dict[str, dict[str, float]]:
        rows = (zip(Traits._fields, row, strict=True) for row in table.tolist())
        return {
            name: {trait: value for trait, value in row if value}
            for name, row in zip(Walk._fields, rows, strict=True)
        }

    parts = {
        "places": weights.places._asdict(),
        "terms": weights.terms._asdict(),
        "walk": by_name(weights.walk),
        "walk_with_embeddings": by_name(weights.walk_with_embeddings),
    }
    blocks = [
        f'  "{part}": {{\n'
        + ",\n".join(f'    "{name}": {json.dumps(own)}' for name, own in values.items())
        + "\n  }"
        for part, values in parts.items()
    ]
    FILE.write_text("{\n" + ",\n".join([*blocks, f'  "padding": {weights.padding}']) + "\n}\n")


def quality(inputs: Sequence[Labelled], weights: Weights, with_embeddings: bool) -> Scores:
    """The whole product's mean scores on one set."""
    scores = []
    for search, embeddings in inputs:
        pipeline = Pipeline(
            search.documents, search.query, embeddings=embeddings if with_embeddings else None
        )
        pipeline.corpus(Parameters()).weights = weights
        scores.append(score(search, pipeline.cluster().clusters))
    return mean(scores)


def calibrate(sets: Sequence[Sequence[Labelled]], weights: Weights, with_embeddings: bool) -> Weights:
    """The loss only stands in for the merging and the votes. So try a step each way in the weights that set
    the cut, and keep those that the real scores clearly favour.
    """
    part = "walk_with_embeddings" if with_embeddings else "walk"

    def merit(weights: Weights) -> float:
        each = (quality(inputs, weights, with_embeddings) for inputs in sets)
        return fmean(own.ari + FOUND * own.found for own in each)

    best = merit(weights)
    for (name, step), trait in product(CALIBRATION_STEPS.items(), range(len(Traits._fields))):
        for sign in (1, -1):
            table = getattr(weights, part).copy()
            table[Walk._fields.index(name), trait] += sign * step
            other = weights._replace(**{part: table.round(2)})
            if (own := merit(other)) > best + CLEAR_GAIN:
                weights, best = other, own
                break
    return weights


def examples_of(inputs: Sequence[Labelled]) -> list[Example]:
    """The inputs, and samples of some that are smaller than any set has."""
    random = np.random.default_rng(0)
    samples = [
        own.only(random.choice(len(own.embeddings), SMALL_INPUT, replace=False)) for own in inputs[::6]
    ]
    return list(map(Example, [*inputs, *samples]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--leave-out", action="store_true", help="write nothing, and score each set unseen")
    parser.add_argument("--only", choices=["words", "embeddings"], help="fit one half, and keep the other")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the embeddings")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    inputs = {name: load(arguments.data, name, arguments.cache) for name in SETS}
    examples = {name: examples_of(own) for name, own in inputs.items()}
    halves = [half == "embeddings" for half in ("words", "embeddings") if arguments.only in (None, half)]

    def fitted(without: str = "") -> Weights:
        weights = (
            FITTED
            if halves[0]
            else Weights.start()._replace(walk_with_embeddings=FITTED.walk_with_embeddings)
        )
        for half in halves:
            weights = fit([examples[name] for name in SETS if name != without], weights, half)
            weights = calibrate([inputs[name] for name in SETS if name != without], weights, half)
        return weights

    if not arguments.leave_out:
        write(weights := fitted())
    rows = []
    print(
        f"{'':14}" + "".join(f"{'embeddings' if half else 'words':>10}: ari, found, named" for half in halves)
    )
    for name in SETS:
        if arguments.leave_out:
            weights = fitted(without=name)
        scores = [quality(inputs[name], weights, half) for half in halves]
        rows.append([value for own in scores for value in (own.ari, own.found, own.named)])
        print(f"{name:14}" + "".join(f"{value:10.3f}" for value in rows[-1]), flush=True)
    print(f"{'mean':14}" + "".join(f"{fmean(column):10.3f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
