"""`carrotpy queries`: find the topics, or the kinds of need, in a query log or keyword list."""

import click

from carrotpy.cli.queries import classify, cluster, collect, topics

command = click.Group(
    "queries",
    [topics.command, collect.command, cluster.command, classify.command],
    help="Group queries by topic, or by kind of need.",
)
