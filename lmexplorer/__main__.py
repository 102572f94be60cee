"""The `lmexplorer` program: a command, or else the window."""

import sys


def main() -> int:
    # Workers import this module too, so it must stay light.
    from lmexplorer.cli.main import run

    def window(path: str | None) -> int:
        from lmexplorer.gui.launch import launch

        return launch(path)

    return run(sys.argv[1:], window)


if __name__ == "__main__":
    sys.exit(main())
