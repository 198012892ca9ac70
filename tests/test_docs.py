"""The README's and the docs' examples run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import graphrank
from graphrank.cli.main import cli

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@each_page
def test_examples_run(page, database, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ graphrank (.*)\n((?:[^$].*\n)*)", block, re.M):
            printed = run(*shlex.split(command, comments=True)).output
            if page.name == "README.md":
                assert shown in printed
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_every_command_has_examples_and_docs(run):
    docs = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name in cli.list_commands(None):
        assert f"graphrank {name}" in run(name, "--help").stdout
        assert f"graphrank {name}" in docs


def test_every_public_name_imports_and_is_listed():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for name in graphrank.__all__:
        assert callable(getattr(graphrank, name))
        assert f"{name}`" in page
