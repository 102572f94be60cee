"""The `lmexplorer` program: a command, or else the window."""

import gc
import sys


def main() -> int:
    # Workers import this module too, so it must stay light.
    from lmexplorer.cli.main import run

    def window(path: str | None) -> int:
        from lmexplorer.gui.launch import launch

        return launch(path)

    gc.set_threshold(50_000)  # our data is in arrays, so there is little to collect
    status = run(sys.argv[1:], window)
    gc.freeze()  # or leaving would take a last look at every object
    return status


if __name__ == "__main__":
    sys.exit(main())
