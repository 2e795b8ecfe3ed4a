import ast
import json

import pytest
from support import EXAMPLES, ROOT


@pytest.mark.slow
def test_every_cell_runs_and_shows_something(spark, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    notebooks = sorted((ROOT / "notebooks").glob("*.ipynb"))
    assert len(notebooks) == 3
    for notebook in notebooks:
        names = {}
        for cell in json.loads(notebook.read_text())["cells"]:
            if cell["cell_type"] == "code":
                *statements, last = ast.parse("".join(cell["source"])).body
                exec(compile(ast.Module(statements, []), notebook.name, "exec"), names)
                shown = eval(compile(ast.Expression(last.value), notebook.name, "eval"), names)
                assert len(shown) if hasattr(shown, "__len__") else shown.terms
