from itertools import combinations, product

import pytest
from scipy.stats import fisher_exact

from spacy_paradigm.errors import ParadigmError
from tests.helpers import blank_component, make_doc


def study(*groups):
    """Each group is a label, its number of pairs, and what links the words of each."""
    relations, pairs, sentences = blank_component(), [], []
    for label, size, links in groups:
        for _ in range(size):
            pairs.append((f"a{len(pairs)}", f"b{len(pairs)}", label))
            sentences += [f"{pairs[-1][0]} {link} {pairs[-1][1]}" for link in links]
    relations.collect([make_doc(relations.vocab, *sentences)])
    return relations, pairs


def test_with_equal_meetings_the_test_is_fishers():
    relations, pairs = study(
        ("antonym", 9, ["but"]),
        ("antonym", 2, ["to"]),
        ("synonym", 1, ["but"]),
        ("synonym", 8, ["to"]),
        ("synonym", 30, []),
    )
    found = relations.patterns(pairs)
    assert [(row.label, row.kind, row.pattern, row.pairs, row.total) for row in found] == [
        ("antonym", "pattern", "X but Y", 9, 10),
        ("antonym", "marker", "X but Y", 9, 10),
        ("synonym", "pattern", "X to Y", 8, 10),
    ]
    p = fisher_exact([[9, 2], [1, 8]], alternative="greater").pvalue
    # Two patterns are tested for two labels, and two of these tests tie for the lowest p.
    assert (found[0].p, found[0].q, found[0].expected) == pytest.approx((p, p * 4 / 2, 5.5))
    assert found[0].example.sentence == f"{found[0].x} but {found[0].y}"
    assert [row.label for row in relations.patterns(pairs, min_pairs=9)] == ["antonym"] * 2


def test_with_unequal_meetings_it_counts_the_permutations_within_bands():
    relations, pairs = study(
        ("antonym", 3, ["of"]),
        ("synonym", 1, ["of"]),
        ("synonym", 3, ["to"]),
        ("antonym", 2, ["of"] * 5),
        ("antonym", 1, ["to"] * 5),
        ("synonym", 2, ["to"] * 5),
    )
    draws = list(product(combinations("aaassss", 4), combinations("aaass", 2)))
    share = sum((rare + common).count("a") >= 5 for rare, common in draws) / len(draws)
    assert relations.patterns(pairs)[0].p == pytest.approx(share)


def test_a_label_whose_pairs_merely_meet_more_often_is_told_by_nothing():
    relations, pairs = study(("antonym", 10, ["to", "of", "but"] * 6), ("synonym", 10, ["to"]))
    with pytest.warns(UserWarning, match="No pattern or marker"):
        assert relations.patterns(pairs) == []


def test_repeated_and_reversed_rows_add_no_support():
    relations, pairs = study(("antonym", 5, ["of"]), ("synonym", 6, ["to"]))
    again = [(y.upper(), x, label) for x, y, label in pairs]
    assert relations.patterns(pairs * 3 + again) == relations.patterns(pairs) != []


def test_one_label_is_refused():
    relations, pairs = study(("antonym", 5, ["but"]), ("unknown", 5, ["to"]))
    with pytest.raises(ParadigmError, match="at least two"):
        relations.patterns(pairs)
