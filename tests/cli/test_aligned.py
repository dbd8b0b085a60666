import click
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.cli.aligned import aligned
from spacy_paradigm.evidence.concordance import Line

sizes = st.integers(0, 200)


@given(sizes, sizes, sizes, st.integers(60, 200))
def test_both_words_show_and_the_first_stands_in_one_column(before, gap, after, width):
    def shown(before, gap, after):
        sentence = "b" * before + "HOT" + "g" * gap + "COLD" + "a" * after
        x, y = (before, before + 3), (before + 3 + gap, before + 7 + gap)
        line = Line("", sentence, "/texts/a\x1b[2Jb.txt", 7, x, y)
        return click.unstyle(aligned(line, width))

    text = shown(before, gap, after)
    assert text.index("HOT") == shown(0, 0, 0).index("HOT") < text.index("COLD")
    assert len(text) <= width and text.endswith(":7") and "a?[2" in text
