from .common import Code, IndexDir, Lang, Pipeline, Pos, open_source


def main(
    x: str,
    y: str,
    pipeline: Pipeline = None,
    lang: Lang = None,
    index: IndexDir = None,
    pos: Pos = None,
    code: Code = None,
) -> None:
    """Show what decided a pair's label, and sentences with both words."""
    print(open_source(pipeline, lang, index, code).explain(x, y, pos=pos))
