import os
import subprocess
import sys
from pathlib import Path

import pytest

# Tiny models gain nothing from threads, and the tests run side by side.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def cli():
    """Runs the installed command. With `ok=False` it must fail with one message and no traceback."""

    def run(*arguments, stdin=None, ok=True, cwd=None, program="dt-alma"):
        command = [Path(sys.executable).with_name(program), *map(str, arguments)]
        result = subprocess.run(command, input=stdin or "", capture_output=True, encoding="utf-8", cwd=cwd)
        assert (result.returncode == 0) == ok, result.stdout + result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run
