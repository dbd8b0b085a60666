"""What reStructuredText and MyST Markdown have in common."""

import re


def role_text(content: str) -> str:
    """What Sphinx shows for a role such as :func:`~os.stat` or :ref:`a title <label>`."""
    title = content.rpartition("<")[0].strip()
    if title and content.endswith(">"):
        return title
    target = re.sub(r"\\(.)", r"\1", content).lstrip("!.")
    return target[1:].rpartition(".")[2] if target.startswith("~") else target
