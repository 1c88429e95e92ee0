"""Clocks, and processes in which nothing else has run."""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

Value = TypeVar("Value")


def timed(job: Callable[[], object]) -> float:
    return with_seconds(job)[1]


def with_seconds(job: Callable[[], Value]) -> tuple[Value, float]:
    start = time.perf_counter()
    value = job()
    return value, time.perf_counter() - start


def in_new_process(function: Callable[..., Value], *arguments: Any) -> Value:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()
