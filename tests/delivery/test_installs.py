"""ttr as users get it: from a clone, a wheel or a git URL, in new processes."""

import csv
import re
import shlex
import shutil
import sys

import pytest
from processes import call
from support import EXAMPLES, ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree, committed to a new repository."""
    folder = tmp_path_factory.mktemp("clone")
    listed = call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout
    for name in filter(lambda name: (ROOT / name).exists(), listed.splitlines()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "--message=test"]):
        call(*git, *step, cwd=folder)
    return folder


def test_make_demo_prints_what_the_readme_shows_and_its_commands_work(clone):
    readme = (ROOT / "README.md").read_text()
    demo = call("make", "--silent", "demo", f"PYTHON={sys.executable}", cwd=clone)
    shown = re.search(r"^rank .*?(?=^```)", readme, re.MULTILINE | re.DOTALL)[0].splitlines()
    # The encoder's arithmetic differs a little between processors, so neighbours may swap.
    assert all(re.split(r"\s\s+", line.strip())[1] in demo.stdout for line in shown)
    assert "WARN" not in demo.stderr

    commands = re.findall(r"^ttr .*build/demo.*", readme, re.MULTILINE)
    assert len(commands) >= 4
    for command in commands:
        done = call(clone / ".venv/bin/ttr", *shlex.split(command, comments=True)[1:], cwd=clone)
        assert done.stdout or done.stderr


def test_the_wheel_and_a_git_url_work_outside_the_checkout(clone, tmp_path):
    call(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    pip, ttr = tmp_path / "env/bin/pip", tmp_path / "env/bin/ttr"
    call(pip, "wheel", "--no-deps", clone, cwd=tmp_path)
    call(pip, "install", *tmp_path.glob("*.whl"), cwd=tmp_path)
    assert "Version: 4." in call(pip, "show", "pyspark", cwd=tmp_path).stdout

    def package():
        folder = next(tmp_path.glob("env/lib/*/site-packages/ttr_spark"))
        return {path: path.read_bytes() for path in folder.rglob("*.*") if path.suffix != ".pyc"}

    from_wheel = package()
    call(pip, "uninstall", "--yes", "ttr-spark", cwd=tmp_path)
    call(pip, "install", f"git+file://{clone}", cwd=tmp_path)
    assert package() == from_wheel

    call(ttr, "run", EXAMPLES / "corpus.jsonl", "--workspace", "ws", "--config", "patents", cwd=tmp_path)
    call(ttr, "export", "--workspace", "ws", "--out", "terms.csv", cwd=tmp_path)
    with (tmp_path / "terms.csv").open(encoding="utf-8-sig") as file:
        assert "heat pump" in [row["term"] for row in csv.DictReader(file)]
