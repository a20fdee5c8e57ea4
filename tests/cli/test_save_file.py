"""Saving while another program, such as a virus scanner on Windows, holds the file."""

import errno
import os
import time

import pytest

import tenterhooks as th
from tenterhooks._cli.save_file import SaveFile


def hold_files(monkeypatch, attempts):
    """Have so many attempts to replace a file fail, as they do on Windows."""
    replace, refusals = os.replace, iter(range(attempts))

    def replace_unless_held(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_held)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)


def test_a_file_that_is_held_for_a_moment_is_saved(tmp_path, monkeypatch):
    table, path = th.Table(seed=1), tmp_path / "game.json"
    hold_files(monkeypatch, 3)
    assert SaveFile(path).write(table)
    assert path.read_text() == table.to_json()


def test_a_file_that_stays_held_is_reported_and_left_as_it_was(tmp_path, monkeypatch):
    table, file = th.Table(seed=1), SaveFile(tmp_path / "game.json")
    file.write(table)
    before = file.path.read_text()
    table.roll(2)
    hold_files(monkeypatch, 1000)
    with pytest.raises(th.SaveError, match="cannot be written: Access is denied"):
        file.write(table)
    assert (file.path.read_text(), list(tmp_path.iterdir())) == (before, [file.path])
