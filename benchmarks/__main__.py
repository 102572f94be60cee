"""Run the benchmarks and print a Markdown table: python -m benchmarks [--data FOLDER] [NAME...]"""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

from benchmarks.data import Data
from benchmarks.measure import Skipped

# Each module lists its benchmarks in ALL. One takes a `Data`, and yields rows of the table.
GROUPS = (
    "exact",
    "fair_scale",
    "readers",
    "keywords",
    "sentence_ends",
    "ngrams",
    "training",
    "transformer",
    "pretrained",
    "tasks",
    "window",
    "sentences",
    "subwords",
    "wide",
    "features",
    "unusual",
    "memory",
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"a benchmark, or one of {', '.join(GROUPS)}"
    )
    parser.add_argument("--data", type=Path, help="the folder of outside corpora")
    parser.add_argument("--repeats", type=int, default=5, help="turns of each short race")
    args = parser.parse_args()
    print("| Work | lmexplorer | Peer | Ratio |\n|:--|:--|:--|:--|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LMEXPLORER_HOME"] = scratch
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start would be a first start
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")
        data = Data(args.data, Path(scratch), args.repeats)
        for group in GROUPS:
            for benchmark in importlib.import_module(f"benchmarks.{group}").ALL:
                if args.names and not {group, benchmark.__name__} & set(args.names):
                    continue
                try:
                    for row in benchmark(data):
                        print("|", " | ".join([*row, "", ""][:4]), "|", flush=True)
                except Skipped as reason:
                    print(f"| {benchmark.__name__} | skipped: {reason} | | |", flush=True)


if __name__ == "__main__":
    main()
