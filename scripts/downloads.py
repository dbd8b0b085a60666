"""Get data and spaCy pipelines from conda-forge by package name, once for each user."""

import asyncio
import importlib
import shutil
import sys
import sysconfig
from pathlib import Path

from spacy_paradigm.errors import ParadigmError, require
from spacy_paradigm.util.installed import is_installed
from spacy_paradigm.util.storage import replacing_folder

from .inputs import run

LARGE_MODELS = {"en": "en_core_web_lg", "de": "de_core_news_lg"}
CHECKSUMS = {
    "nltk_data": "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    "de_core_news_sm": "5b21a34874c4b6c77b34f3df43e5c95c6215551d92961ddaaf208f4887ab9dfc",
    "en_core_web_lg": "7f327ddbca8c1a72d9e2540dfdb11c1a6a0d2303b56d0f0f9420a8c8565850c5",
    "de_core_news_lg": "3a67a0949fa35eafdb0d73611ed07d19034ded5e0cc4aae29c2a95e30b36bed2",
}
NLTK_FOLDERS = (
    *("abc", "gutenberg", "state_union", "europarl_raw", "comtrans"),
    *("universal_treebanks_v20", "wordnet", "extended_omw"),
)


def fetch_package(name: str) -> Path:
    """The folder of the unpacked package, downloaded and checked if it is not cached."""
    cache = require("platformdirs", "project").user_cache_path("spacy_paradigm")
    folder = cache / f"{name}-{CHECKSUMS[name][:12]}"
    if not folder.exists():
        print(f"Downloading {name} from conda-forge to {cache}", file=sys.stderr)
        with replacing_folder(folder) as partial:
            asyncio.run(_download(name, partial))
            if name == "nltk_data":
                for corpus in NLTK_FOLDERS:
                    (partial / "lib/nltk_data/corpora" / corpus).rename(partial / corpus)
                shutil.rmtree(partial / "lib")
    return folder


def nltk_corpora() -> Path:
    return fetch_package("nltk_data")


def install_model(name: str) -> None:
    if not is_installed(name):
        packages = fetch_package(name) / "site-packages"
        # The metadata goes last, since it is what marks the package as installed.
        for folder in sorted(packages.iterdir(), key=lambda path: path.suffix == ".dist-info"):
            target = Path(sysconfig.get_path("purelib")) / folder.name
            shutil.copytree(folder, target, dirs_exist_ok=True)
        importlib.invalidate_caches()


async def _download(name: str, folder: Path) -> None:
    rattler = require("rattler", "project")
    streaming = require("rattler.package_streaming", "project")
    package = name if name == "nltk_data" else f"spacy-model-{name}"
    # nltk_data has no recent noarch build, but it is only data.
    found = await rattler.Gateway().query(
        ["conda-forge"], ["linux-64", "noarch"], [package], recursive=False
    )
    checksum = bytes.fromhex(CHECKSUMS[name])
    record = next((r for records in found for r in records if r.sha256 == checksum), None)
    if record is None:
        raise ParadigmError(f"conda-forge does not list the expected build of {package}.")
    digest, _ = await streaming.download_and_extract(rattler.Client(), record.url, folder, checksum)
    if digest != checksum:
        raise ParadigmError(f"The download of {package} has the wrong checksum.")


def main(names: list[str]) -> None:
    for name in names:
        (install_model if name.endswith("_sm") else fetch_package)(name)


if __name__ == "__main__":
    run(main)
