"""Each folder says what it offers, and the rest of the source imports only that."""

import ast
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ("sim", "pipeline", "dashboard")


def imports():
    """Each as the importing file's path within the project, and the parts of the module's name."""
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                names = [f"{node.module}.{alias.name}" for alias in node.names]
                modules = [
                    n if (ROOT / n.replace(".", "/")).with_suffix(".py").exists() else node.module
                    for n in names
                ]
            else:
                modules = (
                    [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
                )
            for parts in (tuple(module.split(".")) for module in modules):
                if parts[0] in PACKAGES:
                    yield path.relative_to(ROOT).parts, parts


def test_no_import_reaches_inside_another_folder_or_at_another_package_s_loose_modules():
    def reaches(user, module):
        if len(module) > 2:
            return user[:2] != module[:2]
        return user[0] != module[0] and not ROOT.joinpath(*module).is_dir()

    found = list(imports())
    assert len(found) > 1000
    assert [pair for pair in found if reaches(*pair)] == []


def test_every_offered_name_loads_and_none_is_hidden_by_a_module_of_that_name():
    stubs = [stub for package in PACKAGES for stub in (ROOT / package).rglob("__init__.pyi")]
    assert len(stubs) > 15
    for stub in stubs:
        folder = import_module(".".join(stub.parent.relative_to(ROOT).parts))
        assert (
            set(folder.__all__) & {path.name.removesuffix(".py") for path in stub.parent.iterdir()}
            == set()
        )
        for name in folder.__all__:
            getattr(folder, name)
