import ast
from pathlib import Path

import dt_alma

# Each may import only itself and those before it.
LAYERS = (
    *("support", "logic", "reasoner", "tasks", "policies", "trajectories", "learning"),
    *("transformer", "heuristics", "proving", "pointer", "evaluation", "api", "cli", "__main__"),
)
PACKAGE = Path(dt_alma.__file__).parent


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for parts in ((prefix + alias.name).split(".") for alias in node.names):
                if parts[0] == "dt_alma" and parts[1:] != ["__version__"]:
                    yield parts[1]


def test_imports_run_one_way():
    modules = {path: path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")}
    upward = [
        f"{path.relative_to(PACKAGE)} imports {imported}"
        for path, layer in modules.items()
        for imported in imported_layers(path)
        if LAYERS.index(imported) > LAYERS.index(layer)
    ]
    assert upward == []


def test_every_public_name_loads():
    assert [name for name in dt_alma.__all__ if getattr(dt_alma, name).__name__ != name] == []
