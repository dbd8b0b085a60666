"""Install the project extra, without reinstalling the package that is running."""

import subprocess
import sys
from importlib import metadata

from packaging.requirements import Requirement


def is_met(requirement: Requirement) -> bool:
    try:
        return metadata.version(requirement.name) in requirement.specifier
    except metadata.PackageNotFoundError:
        return False


def main() -> None:
    requirements = map(Requirement, metadata.requires("spacy-paradigm") or [])
    wanted = [r for r in requirements if r.marker and r.marker.evaluate({"extra": "project"})]
    if missing := [f"{r.name}{r.specifier}" for r in wanted if not is_met(r)]:
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *missing], check=True)


if __name__ == "__main__":
    main()
