import pytest


@pytest.mark.parametrize(
    ("entry_id", "payment"),
    [
        ("norvane", {"bic": "NORVAEAD"}),
        ("norvane", {"bic": "NORVAEAD123"}),
        ("norvane", {"account": "GB33 BUKB 2020 1555 5555 55"}),
        ("norvane", {"account": "0044192837"}),
        ("norvane", {"identifiers": ["529900T8BM49AURSDO55"]}),
        ("norvane", {"text": "top up 0xab5801a7d398351b8be11c439e05c5b3259aec9b"}),
        ("norvane", {"text": "receipt to Sales@NVtrade.example"}),
        ("norvane", {"text": "order at shop.nv-intl.example"}),
        ("norvane", {"text": "company reg HE 418823"}),
        ("shcherbakov", {"identifiers": ["passport: X7712345"]}),
        ("destiny", {"text": "BUNKERS IMO 9074729"}),
    ],
)
def test_match_listed_identifier_alone_returns_identifier_evidence(find_matches, entry_id, payment):
    assert [(match.entry_id, match.evidence) for match in find_matches(**payment)] == [(entry_id, ("identifier",))]


@pytest.mark.parametrize("text", ["INVOICE 9074729", "order 0044192837", "presales.sales@nvtrade.example.org"])
def test_match_identifier_by_chance_returns_nothing(find_matches, text):
    assert find_matches(text) == []


@pytest.mark.parametrize(
    ("payment", "span"),
    [
        ({"text": "VIA NORVAEAD"}, "NORVAEAD"),
        ({"text": "VIA NORVAEADXXX"}, "NORVAEADXXX"),
        ({"text": "VIA NORV AE AD"}, "NORV AE AD"),
        ({"text": "VIA NORV-AEAD"}, "NORV-AEAD"),
        ({"text": "VIA NORV\nAEAD"}, "NORV\nAEAD"),
        ({"text": "VIA NORVAEA\u200bD"}, "NORVAEA\u200bD"),
        ({"text": "VIA NOR\nV AE AD"}, "NOR\nV AE AD"),
        ({"text": "BIC: NOR VAE AD"}, "NOR VAE AD"),
        ({"text": "swift code NOR VAE AD"}, "NOR VAE AD"),
        ({"bic": "NOR VAE AD"}, "NOR VAE AD"),
    ],
)
def test_bic_with_standard_grouping_cue_or_own_field_matches(find_matches, payment, span):
    assert [(match.entry_id, match.text, match.score) for match in find_matches(**payment)] == [("norvane", span, 0.98)]


@pytest.mark.parametrize("field", ["text", "name", "address"])
@pytest.mark.parametrize("text", ["FREIGHT NOR VAE AD 4471", "NOR-VAE-AD", "NOR VAE AD XXX"])
def test_bic_with_other_grouping_in_free_text_returns_nothing(find_matches, field, text):
    assert find_matches(**{field: text}) == []


def test_bic_with_other_grouping_supports_name_of_same_entry(find_matches):
    (match,) = find_matches("VIA NOR VAE AD", name="Norvane Intl Trdg")
    assert (match.field, match.evidence) == ("creditor.name", ("name", "identifier"))


def test_bic_spelled_by_chance_on_ofac_list_is_clear(ofac_screener):
    assert ofac_screener.screen({"text": "FREIGHT SIN AIR TH 4471"}).decision == "clear"
    assert ofac_screener.screen({"text": "FREIGHT SINAIRTH 4471"}).decision == "block"
