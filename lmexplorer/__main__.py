"""The `lmexplorer` program: a command, or else the window."""

import gc
import os
import sys


def main() -> int:
    # Workers import this module too, so it must stay light.
    from lmexplorer.cli.main import run

    def window(path: str | None) -> int:
        from lmexplorer.gui.launch import launch

        return launch(path)

    # OpenBLAS's idle threads spin for 2²⁸ cycles, even after the import, on cores that our workers need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "24")
    gc.set_threshold(50_000)  # our data is in arrays, so there is little to collect
    status = run(sys.argv[1:], window)
    gc.freeze()  # or leaving would take a last look at every object
    return status


if __name__ == "__main__":
    sys.exit(main())
