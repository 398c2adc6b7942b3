"""Each case asserts that the listed name is retrieved with all its words paired, whatever the scorer's weights."""

from collections import Counter

import pytest

from wirescreen.events import Party, Payment, Record, Source
from wirescreen.matching.indexing.derived_names import get_indexed_names
from wirescreen.matching.matcher import Matcher
from wirescreen.matching.reference_data import get_reference_data
from wirescreen.text.field_batch import FieldBatch
from wirescreen.watchlists.entries import Entry

_LOW_THRESHOLD = 0.5


def _find_matches(listed_name, entry_type, payment, unmapped=None):
    matcher = Matcher.from_entries({"test": [Entry("1", listed_name, entry_type)]}, _LOW_THRESHOLD)
    return matcher.match(FieldBatch([Record(payment, Source(index=0, count=1), unmapped or {})]), [[]], [[]])[0]


def _get_unpaired_words(listed_name, entry_type, name):
    [match] = _find_matches(listed_name, entry_type, Payment(creditor=Party(name)))
    return [pair for pair in match.alignment if pair.how in ("missing", "extra")]


@pytest.mark.parametrize(
    ("listed_name", "name"),
    [
        ("TORVANE DEVELOPMENT BANK", "Torvane Development Banking Corporation"),
        ("TORVANE CONSULTANT ENGINEERS", "Torvane Consulting Engineering"),
        ("TORVANE DEMOCRACY CONGRESS", "Torvane Democratic Congress"),
        ("VELGORSK SPECIAL TECHNOLOGY CENTER", "Велгорский специальный технологический центр"),
        ("VELGORSK MILITARY AVIATION PLANT", "Velgorskiy Voennyi Aviatsionnyi Zavod"),
        ("TORVANE MEDICAL SCIENCES UNIVERSITY", "Université des sciences médicales Torvane"),
        ("KARDELYA SANAYI VE TICARET LIMITED SIRKETI", "Kardelya Sanayi ve Tic. Ltd"),
        ("R Q Z TEXTILES LIMITED", "RQZ Textiles Limited"),
        ("TH VELGORA COMPONENTS", "Trading House Velgora Components"),
        ("VELGORA MACHINERY JOINT VENTURE", "Velgora Machinery JV"),
        ("47TH MOUNTAIN RIFLE DIVISION", "Forty-Seventh Mountain Rifle Division"),
        ("STATE CORPORATION VELTEK", "Veltek"),
        ("TORVANE BLEU SARLU", "Torvane Bleu"),
        ("MEHRAVAN DARYA COMPANY", "شرکت مهراوان دریا"),
        ("NAHDAT AL-SAHIL", "نهضة الساحل"),
        ("VELGORSKI AUTAMABILNY ZAVOD", "Вельгорскi аўтамабiльны завод"),
    ],
)
def test_retrieval_organisation_variant_pairs_every_word(listed_name, name):
    assert _get_unpaired_words(listed_name, "organisation", name) == []


@pytest.mark.parametrize(
    ("listed_name", "name"),
    [
        ("TEMIN, Arkadiy", "Arkady Tyomin"),
        ("CHIZHOV, Arkadiy", "Arkadij Čižov"),
        ("LESHCHENKO, Darya", "Darja Leščenková"),
        ("MAKHARCHENKO, Arkadiy", "Arkadiy Maxarchenko"),
        ("VELGORIN, Vladimir Andreyevich", "Volodimir Andrijovytj Velgorin"),
        ("VELGORIN, Mikhail", "Michael Velgorin"),
        ("VELGORINA, Katerina", "Yekaterina Velgorina"),
        ("VELGORIN, Oleg", "Dr. med. Oleg Velgorin"),
        ("VELGORINA, Angela", "Anglea Velgorina"),
        ("XIONG, Zhiqiang", "Hsiung Chih-chiang"),
        ("PAEK, Kyong Sop", "백경섭"),
        ("DARVISHANI, Morteza", "مرتضی درویشانی"),
        ("DARVISHANI, Mohammad Javad", "محمدجواد درویشانی"),
        ("DARVISHANI, Mohammad Riza", "Mohammadreza Darvishani"),
        ("KARIMI-DARVISHANI, Hamid", "حمید کریمی\u200cدرویشانی"),
        ("DARWISH, Nabil", "ﻧﺒﻴﻞ ﺩﺭﻭﻳﺶ"),
    ],
)
def test_retrieval_personal_name_variant_pairs_every_word(listed_name, name):
    assert _get_unpaired_words(listed_name, "person", name) == []


def test_retrieval_equivalent_word_that_contains_the_listed_word_is_paired_whole():
    [match] = _find_matches("VELGORINA, Katerina", "person", Payment(creditor=Party("Yekaterina Velgorina")))
    assert match.alignment[0].how == "equivalent"


def test_retrieval_latin_name_with_only_the_consonants_of_an_arabic_name_finds_nothing():
    assert _find_matches("سعيدالله جان", "person", Payment(creditor=Party("Jan Seidel"))) == []


@pytest.mark.parametrize(("text", "is_expected"), [("Refund to Ms Christina", False), ("Bunkers MV Christina", True)])
def test_retrieval_title_before_a_personal_name_is_no_vessel_cue(text, is_expected):
    assert bool(_find_matches("CHRISTINA", "vessel", Payment(text=text))) == is_expected


@pytest.mark.parametrize(
    ("payment", "unmapped", "is_expected"),
    [
        (Payment(creditor=Party(account="GB29VKBR60161331926819")), {}, False),
        (Payment(creditor=Party(account="GB29 VKBR 6016 1331 9268 19")), {}, False),
        (Payment(text="to GB29 VKBR 6016 1331 9268 19"), {}, False),
        (Payment(), {"deviceId": "vk8r99647021"}, False),
        (Payment(text="INV2291VKBR"), {}, True),
        (Payment(text="INV 2291 VKBR 14"), {}, True),
        (Payment(creditor=Party(account="VKBR")), {}, True),
    ],
)
def test_retrieval_short_name_inside_a_code_finds_nothing(payment, unmapped, is_expected):
    assert bool(_find_matches("VKBR", "organisation", payment, unmapped)) == is_expected


@pytest.mark.parametrize("name", ["SMITH, John", "XIONG, Qi", "MA, Lihua", "XIONGXIA, Qi"])
def test_derived_names_without_a_three_syllable_wade_giles_form_add_nothing(name):
    assert len(get_indexed_names(Entry("1", name, "person"))) == 1


def test_equivalence_groups_share_no_word():
    counts = Counter(word for group in get_reference_data().equivalence_groups for word in set(group.folded_words))
    assert [word for word, count in counts.items() if count > 1] == []
