"""Card data in encoded values and keys, and in the readings that screening derives from them."""

from base64 import b64encode

import msgspec
import pytest

from wirescreen import Screener
from wirescreen.rules.payment_alerts import build_payment_alert

CARD_GROUPS = ("4539", "5787", "6362", "1486")
CARD_XML = f"<pan>{''.join(CARD_GROUPS)}</pan><cvv>737</cvv><pinBlock>A1B2C3D4E5F60718</pinBlock><to>Alder</to>"


@pytest.fixture(scope="module")
def screener():
    return Screener(lists=["sample"])


def encode_content(result):
    """Return the JSON of the fields of `result` and its alert that may quote the payment."""
    alert = build_payment_alert(result)
    spans = [(span.field, span.text) for span in (*result.entities, *result.matches)]
    content = (result.payment, result.unmapped, result.restored_text, spans, alert.text, alert.findings)
    return msgspec.json.encode(content).decode()


@pytest.mark.parametrize("field", ["text", "payload"])
@pytest.mark.parametrize("value", [CARD_XML, b64encode(CARD_XML.encode()).decode()])
def test_screen_secret_in_xml_element_is_masked_in_reading_without_tags(screener, field, value):
    result = screener.screen({"creditor": {"name": "Arkady Dravoshenko"}, field: value})
    assert "************1486 *** **************** Alder" in result.unmapped.values()
    assert not [secret for secret in ("5787", "737", "A1B2C3") if secret in encode_content(result)]


@pytest.mark.parametrize("separator", ["_x0020_", "%252520", "&#32", "<em> </em>", "<font color=red> </font>"])
def test_screen_key_with_encoded_card_separators_is_masked(screener, separator):
    key = "Arkady Dravoshenko " + separator.join(CARD_GROUPS) + " "
    result = screener.screen({"text": "Rent", key.replace("&#32", "&#x20 "): "1"})
    assert result.matches
    assert "5787" not in encode_content(result)


def test_screen_entities_without_semicolons_are_masked(screener):
    text = "".join(f"&#{ord(character)}" for character in " ".join(CARD_GROUPS) + " 12/28 737")
    masked_text = screener.screen({"text": text}).payment.text
    assert masked_text.startswith("*" * 16)
    assert masked_text.endswith("*" * 12)


def test_screen_code_of_card_object_is_masked(screener):
    result = screener.screen({"text": "Rent", "card": {"code": "737"}, "branch": {"code": "737"}})
    assert (result.unmapped["card.code"], result.unmapped["branch.code"]) == ("***", "737")


@pytest.mark.parametrize("name", ["Zdravomir Velkoradic", "ZdravomirVelkoradic", "Zdravomir%20Velkoradic"])
@pytest.mark.parametrize("card_data", ["".join(CARD_GROUPS), " ".join(CARD_GROUPS), "cvv 7373"])
def test_screen_card_data_beside_matched_name_is_masked_in_alignment(screener, name, card_data):
    result = screener.screen({"creditor": {"name": f"{name} {card_data}"}})
    explanations = [(match.reasons, match.alignment) for match in result.matches]
    assert explanations
    assert not [secret for secret in ("5787", "7373") if secret in f"{explanations} {encode_content(result)}"]
