"""All the figures of speed in one run: python -m benchmarks.speed DATA

Each part is a module that also runs alone, and has more options then.
"""

import argparse
import subprocess
import sys

PARTS = {
    "versus_carrot2": ["{data}", "--part", "speed"],
    "versus_bertopic": ["{data}"],
    "scale": ["{data}"],
    "first_page": [],
    "results": ["{data}"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder of labelled sets and corpora")
    parser.add_argument("--part", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    failed = []
    for part in options.part:
        arguments = [argument.format(data=options.data) for argument in PARTS[part]]
        if subprocess.run([sys.executable, "-m", f"benchmarks.{part}", *arguments]).returncode:
            failed.append(part)
    if failed:
        sys.exit(f"These parts did not finish: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
