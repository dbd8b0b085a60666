import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.terms.abbreviations import AbbreviationFinder
from spacy_paradigm.terms.initials import abbreviates


def defined(text, lang):
    doc = spacy.blank(lang)(text)
    words, spaces = [t.text for t in doc], [bool(t.whitespace_) for t in doc]
    found = AbbreviationFinder(installed_pack(lang)).find(words, spaces)
    return [(doc[short].text, doc[long].text) for short, long in found]


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("Changes go to the write-ahead log (WAL) first.", "WAL", "write-ahead log"),
        ("The WAL (write-ahead log) is flushed.", "WAL", "write-ahead log"),
        ("We use a time to live (TTL; see below).", "TTL", "time to live"),
        ("Two virtual machines (VMs) share it.", "VMs", "virtual machines"),
        ("It is a dead letter queue (or DLQ for short).", "DLQ", "dead letter queue"),
        ("It is made of amyloid-beta (Aβ).", "Aβ", "amyloid-beta"),
        ("OID stands for object identifier, as usual.", "OID", "object identifier"),
        ("A message queue, abbreviated as MQ, waits.", "MQ", "message queue"),
        ("It rose (adjusted odds ratio [AOR], 4.2).", "AOR", "adjusted odds ratio"),
        ("It is slow (see the query plan (QP) below).", "QP", "query plan"),
        ("It stops there (blood-brain barrier, BBB).", "BBB", "blood-brain barrier"),
        ("Use two-factor authentication (2FA).", "2FA", "two-factor authentication"),
        ("We read the corrected QT (QTc).", "QTc", "corrected QT"),
        ("We grew Escherichia coli (E. coli).", "E. coli", "Escherichia coli"),
        ("Die elektronische Akte (E-Akte) gilt.", "E-Akte", "elektronische Akte"),
        ("Das regelt das Strafgesetzbuch (StGB).", "StGB", "Strafgesetzbuch"),
        ("Der Personenkraftwagen (kurz: Pkw) hält.", "Pkw", "Personenkraftwagen"),
        ("Die Europäische Union, kurz EU, tagt.", "EU", "Europäische Union"),
        ("Das Gesetz (Wasserhaushaltsgesetz - WHG) gilt.", "WHG", "Wasserhaushaltsgesetz"),
        ('Das RAM (die Abkürzung für "Random Access Memory") hält.', "RAM", "Random Access Memory"),
        ("Der DWD (Deutscher Wetterdienst) warnt.", "DWD", "Deutscher Wetterdienst"),
    ],
)
def test_definitions(text, short, long):
    lang = "de" if text.startswith(("Das", "Der", "Die")) else "en"
    assert defined(text, lang) == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "The cells grew (Figure 3B) and the fibres shrank (Figure 3C).",
        "We saw (i) a fall and an injury (ii) later, in the complex (2c).",
        "The result was significant (p < 0.05).",
        "It returns the name of the host (none) by default.",
        "We bought the antibodies (A21340).",
        "It is in the limited API (Py_LIMITED_API).",
        "The email package has a new message class (EmailMessage).",
        "Choose a format (plain text, portable document, PD or others).",
        "Choose a format (HTML, plain text, PT).",
        "She moved to the capital (USA).",
    ],
)
def test_other_brackets_define_nothing(text):
    assert defined(text, "en") == []


def test_a_long_form_reaches_up_to_its_bracket():
    assert defined("Es gilt Absatz 2 erster Gedankenstrich der Verordnung (EG) Nr. 1.", "de") == []


def test_abbreviates():
    assert abbreviates("CPU", "central processing unit")
    assert abbreviates("USA", "United States of America")
    assert abbreviates("GmbH", "Gesellschaft mit beschränkter Haftung")
    assert not abbreviates("central processing unit", "CPU")
    assert not abbreviates("CPU", "fast central processing unit")
    assert not abbreviates("CPU", "CPU power unit")
    assert not abbreviates("cat", "carpet")


@given(st.text('aAbB1İß ()[]-.,"', max_size=40))
def test_any_text_gives_spans_that_hold_text(text):
    words = text.split()
    for short, long in AbbreviationFinder(installed_pack("en")).find(words, [True] * len(words)):
        assert words[short] and words[long]
    abbreviates(text[:4], text)
