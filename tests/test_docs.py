import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import CONFIGS, ROOT

RECIPES = {
    section.split(":")[0]: re.findall(r"```(\w+) ?(\S*)\n(.*?)```", section, re.DOTALL)
    for section in (ROOT / "docs" / "usage.md").read_text("utf-8").split("\n## ")[1:]
}
EXPECTED = {
    "Search engineer": ["\nexpensive antonym", "sofa => sofa, couch"],
    "Terminologist": ["hot\tcold\tantonym", "[dog]", "skos:broader"],
    "Linguist": ["combined", "dog\tanimal\t1", "hypernym\tpattern\tX and other Y", "'X or Y': 1"],
    "Developer": ["hot\tcold\tantonym", "questions"],
}


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_runs_as_written(name, tmp_path, workspace):
    for file in "corpus.txt", "pairs.tsv":
        shutil.copy(workspace / file, tmp_path)
    shutil.copytree(CONFIGS, tmp_path / "configs")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    output = ""
    for language, file, code in RECIPES[name]:
        if file:
            (tmp_path / file).write_text(code)
        else:
            shell = [sys.executable, "-c"] if language == "python" else ["bash", "-ec"]
            output += subprocess.check_output([*shell, code], cwd=tmp_path, env=env, text=True)
    output += "".join(p.read_text() for p in tmp_path.iterdir() if p.suffix in (".txt", ".ttl"))
    for expected in EXPECTED[name]:
        assert expected in output


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors_of(target), (page.name, file, anchor)
