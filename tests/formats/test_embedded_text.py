import json
from base64 import b64encode, encodebytes

import pytest

from tests.formats.helpers import (
    LISTED_NAME,
    get_payments,
    load_sample,
    read_records,
    read_single_record,
    triggers_alert,
)

PACS008, MT103 = load_sample("pacs008.xml"), load_sample("mt103.txt")
FIRST_NAME, LAST_NAME = LISTED_NAME.split()
CYRILLIC_NAME = "Здравомир Велкорадић"
SUPPLEMENTARY_DATA = (
    f"<SplmtryData><Envlp><P><FrstNm>{FIRST_NAME}</FrstNm><Srnm>{LAST_NAME}</Srnm></P></Envlp></SplmtryData>"
    "</CdtTrfTxInf>"
)


def encode_base64(text):
    return b64encode(text.encode()).decode()


SPLIT_OR_ENCODED_MESSAGES = {
    "an unmapped party": {"customer": {"firstName": FIRST_NAME, "age": 70, "lastName": LAST_NAME}},
    "a name and a surname": {"creditor": {"name": FIRST_NAME, "surname": LAST_NAME}},
    "flat keys": {"holder_last": LAST_NAME, "holder_first": FIRST_NAME},
    "a list of lines": {"remittance": [f"PAY {FIRST_NAME}", f"{LAST_NAME} RENT"]},
    "a text and its second line": {"text": f"PAY {FIRST_NAME}", "text2": f"{LAST_NAME} RENT"},
    "columns": f"Amount,Vorname,Nachname\n5,{FIRST_NAME},{LAST_NAME}\n",
    "numbered columns": f"Amount,Name 1,Name 2\n5,{FIRST_NAME},{LAST_NAME}\n",
    "supplementary data": PACS008.replace("</CdtTrfTxInf>", SUPPLEMENTARY_DATA, 1),
    "a name that continues in the address": PACS008.replace(
        "Alder &amp; Finch Ltd", f"ESTATE OF THE LATE MISTER {FIRST_NAME}"
    ).replace("4 Mill Lane", LAST_NAME),
    "XML in Base64": {"data_base64": encode_base64(PACS008.replace("Fernhill Trust", LISTED_NAME))},
    "MT in lines of Base64": {"body": encodebytes(MT103.replace("OAK FLOORING", LISTED_NAME).encode()).decode()},
    "JSON in Base64": {"data": encode_base64(json.dumps({"payee": CYRILLIC_NAME}))},
    "JSON in a string": {"Message": json.dumps({"payee": CYRILLIC_NAME, "half": "\ud83d"})},
    "XML in a string": {"body": f"<Nm>{CYRILLIC_NAME.encode('ascii', 'xmlcharrefreplace').decode()}</Nm>"},
}


@pytest.mark.parametrize("variant", SPLIT_OR_ENCODED_MESSAGES)
def test_screening_split_or_encoded_name_triggers_alert(screener, variant):
    message = SPLIT_OR_ENCODED_MESSAGES[variant]
    assert triggers_alert(screener, message if isinstance(message, str) else json.dumps(message))


def test_decoding_non_message_values_leaves_them_unchanged():
    values = {
        "token": encode_base64("a key that is no message"),
        "odd": f"<a>&#{'9' * 5000};",
        "bank": "Ines",
        "shop": "C:\\new",
    }
    assert read_single_record(json.dumps({"meta": values})).unmapped == {
        f"meta.{key}": text for key, text in values.items()
    }


def test_joined_text_with_ignored_part_omits_that_part():
    record = read_single_record(json.dumps({"first": "Ines", "middle": "Secret", "last": "Varga"}), ignore=("middle",))
    assert record.unmapped == {"first": "Ines", "last": "Varga", "first.joined": "Ines Varga"}


def test_card_masking_in_base64_message_masks_number(screener):
    result = screener.screen({"data": encode_base64('{"card": "4111111111111111"}')})
    assert result.unmapped == {"data": '{"card": "************1111"}'}


@pytest.mark.parametrize("message", [PACS008, MT103], ids=["iso", "mt"])
def test_mapped_message_in_base64_is_decoded(message):
    wrapper = json.dumps({"data_base64": encode_base64(message)})
    assert get_payments(read_records(wrapper, mapping={"message": "data_base64"})) == get_payments(
        read_records(message)
    )
