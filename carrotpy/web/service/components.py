"""The algorithms, languages and templates that a request may name, under Carrot2's names."""

from carrotpy.parameters import LANGUAGE_NAMES

ALGORITHM_NAMES = {"kmeans": "Bisecting K-Means", "context": "Context", "lingo": "Lingo", "stc": "STC"}
TEMPLATES = {
    "frontend-default": {"language": "English", "algorithm": "Lingo"},
    "lingo": {"language": "English", "algorithm": "Lingo"},
    "stc": {"language": "English", "algorithm": "STC"},
    "bkmeans": {"language": "English", "algorithm": "Bisecting K-Means"},
}
COMPONENTS = {
    "algorithms": dict.fromkeys(ALGORITHM_NAMES.values(), tuple(sorted(LANGUAGE_NAMES.values()))),
    "templates": TEMPLATES,
}

FLAG_ON = ("", "true", "yes", "on", "enabled")
"""The values that switch a flag in the address on."""

# Carrot2's names and ours, each with our name.
ALGORITHMS = {name: ours for ours, theirs in ALGORITHM_NAMES.items() for name in (theirs, ours)}
LANGUAGES = {"auto": "auto"} | {
    name: ours for ours, theirs in LANGUAGE_NAMES.items() for name in (theirs, ours)
}
