"""The source keeps a shape that a newcomer can find their way in. `import-linter` checks its layers."""

import ast
import re
import tomllib
from collections import Counter
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name as absolute_name
from pkgutil import resolve_name

import pytest
from typer.main import get_command

from tests.paths import ROOT
from warbalance.cli.commands import app

INSTALLED_AS = {"analysis": "warbalance", "simcore": "simcore", "rosters": "warbalance.rosters"}
MOST_MODULES = 15
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = [path.relative_to(ROOT) for folder in INSTALLED_AS for path in sorted((ROOT / folder).rglob("*.py"))]


def package_of(path):
    top, *folders = path.parent.parts
    return ".".join([INSTALLED_AS[top], *folders])


def module_of(path):
    return package_of(path) if path.stem == "__init__" else f"{package_of(path)}.{path.stem}"


def with_packages(name):
    """Return `a`, `a.b` and `a.b.c` for `a.b.c`."""
    parts = name.split(".")
    return {".".join(parts[: end + 1]) for end in range(len(parts))}


def imported_names(path):
    """Yield all that a file imports, even inside a function or under TYPE_CHECKING."""
    for node in ast.walk(ast.parse((ROOT / path).read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = absolute_name("." * node.level + (node.module or ""), package_of(path))
            yield from (f"{module}.{alias.name}" for alias in node.names)


@cache
def imports():
    """Return the modules that each module imports. These include the packages above them, but for its own."""
    graph = {module_of(path): set() for path in SOURCES}
    for path in SOURCES:
        module = module_of(path)
        for name in imported_names(path):
            if loaded := with_packages(name) & graph.keys():
                graph[module] |= (loaded - with_packages(module)) | ({max(loaded, key=len)} - {module})
    return graph


def question_of(module):
    return module.split(".")[2] if module.startswith("warbalance.questions.") else None


def test_no_folder_is_crowded():
    sizes = Counter(path.parent.as_posix() for path in SOURCES)
    assert {folder: size for folder, size in sizes.items() if size > MOST_MODULES} == {}


def test_there_is_no_import_cycle():
    try:
        TopologicalSorter(imports()).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])), pytrace=False)


def test_no_question_imports_another():
    """`draft` prices its figures with `costs`, and `run` asks the other questions."""
    crossings = [
        f"{module} imports {other}"
        for module, others in imports().items()
        for other in sorted(others)
        if question_of(module) not in (None, "run")
        and question_of(other) not in (None, question_of(module))
        and (question_of(module), question_of(other)) != ("draft", "costs")
    ]
    assert crossings == []


def test_the_questions_are_the_commands():
    assert set(map(question_of, imports())) - {None} == set(get_command(app).commands)


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    assert set(listed) == set(map(package_of, SOURCES))


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_what_the_manual_imports_or_names_exists(page):
    text = page.read_text("utf-8")
    for example in re.findall("^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        for node in ast.walk(ast.parse(example)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), {})
    for name in re.findall(r"`((?:simcore|warbalance)(?:\.\w+)+)", text):
        resolve_name(name)


@pytest.mark.parametrize("page", ["architecture", "warmarvel", "wargames"])
def test_the_code_that_a_page_points_to_exists(page):
    """A path may be the end of one, as in "`strike` in `rules/attack.py`"."""
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    other_games = {"warmarvel", "wargames"} - {page} if page != "architecture" else set()
    files = [path for path in (*SOURCES, *(ROOT / "tests").rglob("*.py")) if other_games.isdisjoint(path.parts)]
    for first, name, end in re.findall(r"(?:(?:`(\w+)` and )?`(\w+)` in\s)?`([\w/]+\.py)`", text):
        sources = [(ROOT / path).read_text("utf-8") for path in files if f"/{path.as_posix()}".endswith(f"/{end}")]
        assert sources, end
        for each in filter(None, (first, name)):
            assert re.search(rf"(def|class) {each}\b|^{each}\b", "\n".join(sources), re.MULTILINE), f"{each} in {end}"
