import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names.")
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_writing_to_standard_output_appends_to_a_log(tmp_path, name):
    script = (
        "from lmexplorer.core.files import atomic_write, check_target\n"
        f"check_target({name!r})\n"
        "print('before')\n"
        f"with atomic_write({name!r}) as file: file.write(b'written\\n')\n"
        "print('after')"
    )
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as appending:
        subprocess.run([sys.executable, "-c", script], stdout=appending, check=True)
    assert log.read_text().split() == ["earlier", "before", "written", "after"]
