"""Adds to a built site all that its playground needs, both online and offline.

That is the scripts, Pyodide, the editor, a zip of the Python packages, a manifest for the home
screen, and a service worker that lists the site's files.
"""

from __future__ import annotations

import hashlib
import importlib
import json
import shutil
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.errors import ConfigError
from sphinx.util import logging

from .sources import own_files

PYODIDE_CDN = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"
EDITOR_CDN = "https://cdn.jsdelivr.net/npm/ace-builds@1.45.2/"
PACKAGES = ("tenterhooks", "tenterhooks_rules", "attr", "attrs", "pluggy")

_STATIC = Path(__file__).parents[1] / "_playground" / "static"
_FOLDER = "_static/tenterhooks"
# A service worker can serve only the folder that it is in, so this goes at the top of the site.
_SERVICE_WORKER = "tenterhooks-offline.js"
_PYODIDE_FILES = (
    *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
    *("pyodide-lock.json", "python_stdlib.zip"),
)
_EDITOR_FILES = tuple(
    f"src-min-noconflict/{name}.js" for name in ("ace", "mode-python", "ext-searchbox")
)


def add_settings(app: Sphinx) -> None:
    app.add_config_value("tenterhooks_pyodide", PYODIDE_CDN, "html", types=(str, type(Path())))
    app.add_config_value("tenterhooks_editor", "", "html", types=(str, type(Path())))


def add_to_page(app: Sphinx, context: dict[str, Any]) -> None:
    app.add_js_file("tenterhooks/main.js", type="module")
    app.add_css_file("tenterhooks/playground.css")
    for relation, file in (("manifest", "manifest.json"), ("apple-touch-icon", "icon.png")):
        address = context["pathto"](f"{_FOLDER}/{file}", 1)
        context["metatags"] = (
            f'{context.get("metatags", "")}<link rel="{relation}" href="{address}">'
        )


def write_files(app: Sphinx, pages: Sequence[str], rules: Sequence[type]) -> None:
    """Write the files, given the pages that have a playground and the site's own rules."""
    site, folder = Path(app.outdir), Path(app.outdir, _FOLDER)
    (site / ".nojekyll").touch()  # Without it, GitHub Pages leaves out _static.
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_STATIC, folder, ignore=shutil.ignore_patterns("service-worker.js"))
    _write_packages(folder / "packages.zip", rules)
    addresses = [app.builder.get_target_uri(page).partition("#")[0] for page in pages]
    _write_json(folder / "manifest.json", _manifest(app.config.project, addresses[0]))

    python = _placed(app, "tenterhooks_pyodide", app.config.tenterhooks_pyodide, _PYODIDE_FILES)
    python.append(_versioned(folder / "packages.zip", site))
    source = _editor_source(app)
    editor = _placed(app, "tenterhooks_editor", source, _EDITOR_FILES) if source else []
    targets = [f"{cls.__module__}:{cls.__qualname__}" for cls in rules]
    settings = {"python": python, "editor": editor, "targets": targets, "offline": _SERVICE_WORKER}
    _write_json(folder / "site.json", settings)

    files = [
        _versioned(file, site) for file in sorted(site.rglob("*")) if _is_kept_offline(file, site)
    ]
    listed = {"files": list(dict.fromkeys([*files, *python, *editor])), "playgrounds": addresses}
    script = (_STATIC / "service-worker.js").read_text("utf-8")
    (site / _SERVICE_WORKER).write_text(f"const SITE = {json.dumps(listed)};\n\n{script}", "utf-8")


def _write_packages(path: Path, rules: Iterable[type]) -> None:
    files: dict[str, Path] = {}
    for name in PACKAGES:
        root = Path(str(importlib.import_module(name).__file__)).parent
        own = (*root.rglob("*.py"), *root.rglob("*.toml"))
        files |= {f"{name}/{file.relative_to(root).as_posix()}": file for file in own}
    for cls in rules:
        files |= own_files(cls)
    with zipfile.ZipFile(path, "w") as bundle:
        for name, file in sorted(files.items()):
            # With no dates in it, the same code gives the same zip, and readers need no update.
            bundle.writestr(zipfile.ZipInfo(name), file.read_bytes(), zipfile.ZIP_DEFLATED)


def _manifest(name: str, page: str) -> dict[str, Any]:
    return {
        "name": name,
        "start_url": f"../../{page}",
        "scope": "../../",
        "display": "standalone",
        "background_color": "#143a2e",
        "icons": [{"src": "icon.png", "sizes": "512x512", "purpose": "any maskable"}],
    }


def _editor_source(app: Sphinx) -> str | Path | None:
    """By default, a site that serves Pyodide itself asks nothing of another host for the editor."""
    if app.config.tenterhooks_editor or "://" in str(app.config.tenterhooks_pyodide):
        return app.config.tenterhooks_editor or EDITOR_CDN
    beside = Path(app.confdir, app.config.tenterhooks_pyodide).parent / "ace-builds"
    if not beside.is_dir():
        advice = "The playground's editor is plain text. For more, run: npm install ace-builds"
        logging.getLogger(__name__).info(advice)
    return beside if beside.is_dir() else None


def _placed(app: Sphinx, setting: str, source: str | Path, names: Sequence[str]) -> list[str]:
    """Return the addresses of some files. If their source is a folder, copy them into the site."""
    if "://" in str(source):
        return [f"{str(source).rstrip('/')}/{name}" for name in names]
    addresses = []
    for name in names:
        if not (file := Path(app.confdir, source, name)).is_file():
            raise ConfigError(
                f"{setting} must be a URL or a folder that holds {name}, not {source}."
            )
        copied = shutil.copyfile(file, Path(app.outdir, _FOLDER, file.name))
        addresses.append(_versioned(Path(copied), Path(app.outdir)))
    return addresses


def _versioned(file: Path, site: Path) -> str:
    """Give a file's address from the top of the site, with a query that changes when it does."""
    version = hashlib.sha256(file.read_bytes()).hexdigest()[:12]
    return f"{quote(file.relative_to(site).as_posix())}?v={version}"


def _is_kept_offline(file: Path, site: Path) -> bool:
    """Keep the pages, their pictures, styles and scripts, and the search index."""
    parts = file.relative_to(site).parts
    if not file.is_file() or any(part.startswith(".") for part in parts) or file.suffix == ".map":
        return False
    if parts[0] in ("_static", "_images", "searchindex.js"):
        return True
    return file.suffix == ".html" and parts[0] not in ("_modules", "_downloads")


def _write_json(path: Path, data: object) -> None:
    path.write_text(json.dumps(data), "utf-8")
