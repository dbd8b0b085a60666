from .common import (
    Code,
    Columns,
    Encoding,
    IndexDir,
    Lang,
    Pairs,
    Pipeline,
    open_source,
    print_predictions,
)


def main(
    pairs: Pairs,
    pipeline: Pipeline = None,
    lang: Lang = None,
    index: IndexDir = None,
    code: Code = None,
    encoding: Encoding = "utf-8",
    columns: Columns = None,
) -> None:
    """Label word pairs. Writes TSV, one row for each row read."""
    from ..pairs.files import read_pairs

    relations = open_source(pipeline, lang, index, code)
    rows = read_pairs(pairs, labelled=False, encoding=encoding, columns=columns)
    print_predictions(relations.classifier.classify(rows))
