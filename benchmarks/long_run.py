"""Times Markov chain ▸ Long run for a modified Kneser-Ney 5-gram: python benchmarks/long_run.py TEXT"""

import sys
import time

import lmexplorer
from lmexplorer.topics.markov.stationary import long_run

if __name__ == "__main__":
    model = lmexplorer.train(lmexplorer.load_corpus(sys.argv[1]), "modified-kneser-ney", order=5)
    started = time.perf_counter()
    run = long_run(model)
    print(
        f"{run.states:,} states, {run.entropy_rate:.6f} bits a token, {time.perf_counter() - started:.2f} s"
    )
