"""Imports point one way: web → pages → teaching → views → documents → state → nbcore, with no circles."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
VIEWS = ["pages/*.py", "nblab/views/**/*.py", "nblab/teaching/lessons/*.py", "nblab/teaching/homework/views/*.py"]
FORBIDDEN = {
    "nbcore/**/*.py": ["streamlit", "altair", "nblab"],
    "nblab/*.py": ["streamlit", "nblab.web"],
    "nblab/[!w]*/**/*.py": ["streamlit", "nblab.web"],
    "nblab/charts/**/*.py": ["nblab.state", "nblab.documents", "nblab.views"],
    "nblab/state/**/*.py": ["nblab.documents", "nblab.views", "nblab.teaching"],
    "nblab/documents/**/*.py": ["nblab.state.study", "nblab.views"],
    "nblab/web/**/*.py": ["streamlit.proto", "streamlit.runtime", "streamlit.elements", "google.protobuf"],
    **{files: ["streamlit", "scipy"] for files in VIEWS},
    "pages/*.py": ["streamlit", "scipy", "altair"],
    "app.py": [],
}
EVERYWHERE = ["app", "pages", "sklearn"]
# These are made of other pages' views.
COMPOSED = {"overview", "report"}
# A model's `save` and `to_sql` import their code when they are called, and EM names the model only as a type.
BACKWARDS = {("nbcore.fitting", "nbcore.export"), ("nbcore.em", "nbcore.model")}


def imports(node, package):
    """The full name of everything imported under a node, except scikit-learn inside the methods that it alone calls."""
    if isinstance(node, ast.Import):
        return {alias.name for alias in node.names}
    if isinstance(node, ast.ImportFrom):
        base = package[: len(package) + 1 - node.level] if node.level else ()
        return {".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names}
    names = {name for child in ast.iter_child_nodes(node) for name in imports(child, package)}
    if isinstance(node, ast.FunctionDef) and node.name in ("__sklearn_tags__", "get_metadata_routing"):
        return {name for name in names if name.split(".")[0] != "sklearn"}
    return names


def imported_by(path):
    return imports(ast.parse(path.read_bytes()), path.parent.relative_to(ROOT).parts)


@pytest.mark.parametrize("files", FORBIDDEN)
def test_imports_point_one_way(files):
    forbidden = tuple(f"{name}." for name in FORBIDDEN[files] + EVERYWHERE)
    found = [
        (path, name) for path in ROOT.glob(files) for name in imported_by(path) if f"{name}.".startswith(forbidden)
    ]
    assert found == []


def test_nothing_imports_in_a_circle():
    """Within each folder, its files and the folders inside it can be put in an order."""
    needs = defaultdict(set)
    for path in [*ROOT.glob("nbcore/**/*.py"), *ROOT.glob("nblab/**/*.py")]:
        importer = path.relative_to(ROOT).with_suffix("").parts
        for name in imported_by(path):
            imported = name.split(".")
            depth = next(i for i, (a, b) in enumerate(zip(importer, [*imported, ""], strict=False), 1) if a != b)
            needs[".".join(importer[:depth])].add(".".join(imported[:depth]))
    for importer, imported in BACKWARDS:
        needs[importer].remove(imported)
    order = list(TopologicalSorter(needs).static_order())  # raises CycleError, which names the circle
    assert order.index("nblab.state") < order.index("nblab.views") < order.index("nblab.web")


def test_nothing_is_imported_by_a_name_in_a_string():
    importers = {"importlib.import_module", "pkgutil.resolve_name"}
    found = [path for path in ROOT.glob("nb*/**/*.py") if importers & imported_by(path)]
    assert found == []


def test_a_page_imports_no_other_pages_views():
    found = []
    for folder in (ROOT / "pages", ROOT / "nblab/views"):
        for path in folder.rglob("*.py"):
            page = path.relative_to(folder).with_suffix("").parts[0]
            others = {name.split(".")[2] for name in imported_by(path) if name.startswith("nblab.views.")}
            if page not in COMPOSED and others - {page, "shared"}:
                found.append(path)
    assert found == []


def test_views_read_no_factor_and_no_encoder():
    inner = {"factor_of", "factors_", "encoder", "encoders_", "owner_", "aode_"}
    found = [
        (path, node.attr)
        for files in VIEWS
        for path in ROOT.glob(files)
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr in inner
    ]
    assert found == []


def test_walk_finds_nested_and_relative_imports():
    source = "def f():\n import a.b\n from ..c import d\ndef __sklearn_tags__():\n import sklearn.utils, e"
    assert imports(ast.parse(source), ("p", "q")) == {"a.b", "p.c.d", "e"}
