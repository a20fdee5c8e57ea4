"""Running commands as a user would, in this environment and with no network."""

import contextlib
import io
import os
import shlex
import subprocess
import sys
import sysconfig
import warnings
from pathlib import Path
from unittest import mock

from tenterhooks._cli.main import main

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"


def run(command, *, cwd=None, site=None, check=True, env=None, **options):
    """Run a list of words, or a line of shell. ``site`` is a folder of installed packages."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    variables = os.environ | {"PATH": path, "PYTHONUTF8": "1", "PYTHONPATH": str(site or "")}
    variables.pop("PYTEST_ADDOPTS", None)  # Those are for our tests, and not for an example's.
    done = subprocess.run(
        command,
        shell=isinstance(command, str),
        cwd=cwd,
        env=variables | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **options,
    )
    if check:
        assert done.returncode == 0, done.stdout + done.stderr
    return done


def python(*words, **options):
    return run([sys.executable, *words], **options)


def install(site, *sources, cwd=None):
    flags = shlex.split("-m pip install -q --no-index --no-deps --no-build-isolation --target")
    python(*flags, site, *sources, cwd=cwd)


def tenterhooks(words, *more, cwd=None, site=None, input="", check=True):
    """Run the command line in this process, which is far quicker than starting another."""
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(cwd or "."),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        warnings.catch_warnings(),
        mock.patch("sys.stdin", io.StringIO(input)),
        mock.patch("sys.path", [*sys.path, *[str(site)] * bool(site)]),
    ):
        try:
            status = main([*words.split(), *more])
        except SystemExit as stop:
            status = stop.code
    assert not (check and status), out.getvalue() + err.getvalue()
    return subprocess.CompletedProcess(words, status, out.getvalue(), err.getvalue())
