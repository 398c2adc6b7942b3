import random
import string

import pytest

from wirescreen.events import Party, Payment, Record, Source
from wirescreen.extract.identifiers import banking
from wirescreen.extract.identifiers.finder import IDENTIFIER_TYPES, IdentifierFinder
from wirescreen.text.field_batch import FieldBatch

ETHEREUM_ADDRESS = "0x52908400098527886E0F7030069857D2E4169EE7"
BITCOIN_ADDRESS = "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"
SEGWIT_ADDRESS = "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"
TAPROOT_ADDRESS = "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0"
TRON_ADDRESS = "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t"
RIPPLE_ADDRESS = "rHb9CJAWyB4rj91VRWn96DkukG4bwdtyTh"

# The text with the expected span in « », the expected type, and the expected value.
TEXT_CASES = [
    ("to «DE89370400440532013000» thanks", "IBAN", "DE89370400440532013000"),
    ("to «DE89 3704 0044 0532 0130 00» 12", "IBAN", "DE89370400440532013000"),
    ("«gb29 nwbk 6016 1331 9268 19» rent", "IBAN", "GB29NWBK60161331926819"),
    ("«GB29NWBK6016\n1331926819»", "IBAN", "GB29NWBK60161331926819"),
    ("«DE8937040044\n0532013000»", "IBAN", "DE89370400440532013000"),
    ("«DE89-3704-0044-0532-0130-00»", "IBAN", "DE89370400440532013000"),
    ("IBAN«DE89370400440532013000»", "IBAN", "DE89370400440532013000"),
    ("IBAN«NL91ABNA0417164300»NAME", "IBAN", "NL91ABNA0417164300"),
    ("/IBAN/«FR14 2004 1010 0505 0001 3M02 606»/", "IBAN", "FR1420041010050500013M02606"),
    ("REF «IR062960000000100324200001»", "IBAN", "IR062960000000100324200001"),
    ("💶 «NO93 8601 1117 947»", "IBAN", "NO9386011117947"),
    ("BIC: «KREDBEBB» x", "BIC", "KREDBEBB"),
    ("bic «abcdkg22»", "BIC", "ABCDKG22"),
    ("BIC «DEUT DE FF»", "BIC", "DEUTDEFF"),
    ("VIA «CHASUS33» NEW YORK", "BIC", "CHASUS33"),
    ("VIA «DEUTDEFF500»", "BIC", "DEUTDEFF500"),
    ("/«INGBNL2AXXX»/", "BIC", "INGBNL2AXXX"),
    ("SWIFT: «ABCDPEPL»", "BIC", "ABCDPEPL"),
    ("«5493001KJTIIGC8Y1R12»", "LEI", "5493001KJTIIGC8Y1R12"),
    ("lei «5493 001k jtii gc8y 1r12»", "LEI", "5493001KJTIIGC8Y1R12"),
    ("MV STAR IMO «9074729»", "IMO", "9074729"),
    ("imo no.: «9074729»", "IMO", "9074729"),
    ("IMO«9074729»", "IMO", "9074729"),
    ("IMO «907\n4729»", "IMO", "9074729"),
    ("card «4111 1111 1111 1111» 123", "CARD", "4111111111111111"),
    ("REF«378282246310005»X", "CARD", "378282246310005"),
    ("REF «5555-5555-5555-4444»", "CARD", "5555555555554444"),
    (f"top up «{ETHEREUM_ADDRESS}»", "WALLET", ETHEREUM_ADDRESS.lower()),
    (f"«{ETHEREUM_ADDRESS[:28]}\n{ETHEREUM_ADDRESS[28:]}» X", "WALLET", ETHEREUM_ADDRESS.lower()),
    (f"«{BITCOIN_ADDRESS}».", "WALLET", BITCOIN_ADDRESS),
    (f"«{SEGWIT_ADDRESS.upper()}»", "WALLET", SEGWIT_ADDRESS),
    (f"«{TAPROOT_ADDRESS}»", "WALLET", TAPROOT_ADDRESS),
    (f"«{TRON_ADDRESS}»", "WALLET", TRON_ADDRESS),
    (f"«{RIPPLE_ADDRESS}»", "WALLET", RIPPLE_ADDRESS),
    (f"WALLET «{BITCOIN_ADDRESS.upper()}»", "WALLET", BITCOIN_ADDRESS.upper()),
    ("mail «Ana.Ruiz+pay@Example.co.uk».", "EMAIL", "ana.ruiz+pay@example.co.uk"),
    ("«inv2291@example.com»", "EMAIL", "inv2291@example.com"),
    ("«ana.de.ruiz@example.com»", "EMAIL", "ana.de.ruiz@example.com"),
    ("see «https://Example.com/Pay?id=7».", "URL", "example.com/Pay?id=7"),
    ("«WWW.EXAMPLE.TRAVEL» X", "URL", "www.example.travel"),
    ("POS «SHOP.EXAMPLE.CO.UK/BILL» X", "URL", "shop.example.co.uk/BILL"),
    ("from «203.0.113.7».", "IP", "203.0.113.7"),
    ("IP «2001:DB8::8a2e:370:7334» X", "IP", "2001:db8::8a2e:370:7334"),
    ("«2001:0db8:0000:0000:0000:ff00:0042:8329»", "IP", "2001:db8::ff00:42:8329"),
    ("call «+44 (0)20 7946 0958» 12 times", "PHONE", "+442079460958"),
    ("TEL:«+1-202-555-0143»", "PHONE", "+12025550143"),
    ("Tel. «0049 30 901820»", "PHONE", "+4930901820"),
    ("mobile «07700 900123»", "PHONE", "07700900123"),
    ("SHOP «(202) 555-0143» DC", "PHONE", "2025550143"),
    ("SHOP «800-555-0143» DC", "PHONE", "8005550143"),
    ("on «2027-01-31»T10:00", "DATE", "2027-01-31"),
    ("«31/01/2027»", "DATE", "2027-01-31"),
    ("«01/31/27»", "DATE", "2027-01-31"),
    ("«03/04/2027»", "DATE", None),
    ("INVOICE «03.04.2027»", "DATE", "2027-04-03"),
    ("«02APR27»", "DATE", "2027-04-02"),
    ("«21st March 2027»", "DATE", "2027-03-21"),
    ("«1st March 2027»", "DATE", "2027-03-01"),
    ("«5 de febrero de 2027»", "DATE", "2027-02-05"),
    ("«Jan 5, 2027»", "DATE", "2027-01-05"),
    ("Miete «März 2027»", "DATE", "2027-03"),
    ("DD «20270131»", "DATE", "2027-01-31"),
    ("«USD 1,250.00» paid", "AMOUNT", "USD 1250.00"),
    ("«EUR1.250,5»", "AMOUNT", "EUR 1250.5"),
    ("«1 250,00 €»", "AMOUNT", "EUR 1250.00"),
    ("«1.250.000 eur»", "AMOUNT", "EUR 1250000"),
    ("«CHF 1'250.50»", "AMOUNT", "CHF 1250.50"),
    ("«₹1,25,000»", "AMOUNT", "INR 125000"),
    ("FLAT 12 «£500»", "AMOUNT", "GBP 500"),
    ("«$20».", "AMOUNT", "$ 20"),
    ("«US$ 20»", "AMOUNT", "USD 20"),
    ("«0.125 BTC»", "AMOUNT", "BTC 0.125"),
    ("«KWD 1.250»", "AMOUNT", None),
    ("Betrag: «99,90»", "AMOUNT", "99.90"),
    ("INVOICE «9074729»", "REFERENCE", "9074729"),
    ("Invoice no. «a-17/2027», thanks", "REFERENCE", "A-17/2027"),
    ("PAY «INV-2027-001»", "REFERENCE", "INV-2027-001"),
    ("/RFB/«88213»/BNF/ACME", "REFERENCE", "88213"),
    ("EREF+«4471X9» SVWZ+Miete", "REFERENCE", "4471X9"),
    ("«RF18 5390 0754 7034» RENT", "REFERENCE", "RF18539007547034"),
    ("UETR «eb6305c9-1f7f-49de-aed0-16487c27b42d»", "REFERENCE", "EB6305C9-1F7F-49DE-AED0-16487C27B42D"),
    ("RENT «221B Baker Street» London", "STREET", "221B BAKER STREET"),
    ("«350 5th Ave» New York", "STREET", "350 5TH AVE"),
    ("«12 MAIN ST» ST LOUIS", "STREET", "12 MAIN ST"),
    ("Miete «Hauptstraße 12a»", "STREET", "HAUPTSTRASSE 12A"),
    ("Miete «Berliner Str. 7»", "STREET", "BERLINER STR. 7"),
    ("LOYER «12 rue des Lilas» LYON", "STREET", "12 RUE DES LILAS"),
    ("«Calle Mayor, 5»", "STREET", "CALLE MAYOR, 5"),
    ("«P.O. Box 4471»", "STREET", "P.O. BOX 4471"),
    ("LONDON «sw1a 1aa»", "POSTCODE", "SW1A 1AA"),
    ("LEEDS «LS11 5AB»", "POSTCODE", "LS11 5AB"),
    ("OTTAWA «K1A 0B1»", "POSTCODE", "K1A 0B1"),
    ("AUSTIN TX «78701-1234»", "POSTCODE", "78701-1234"),
    ("PLZ «10115»", "POSTCODE", "10115"),
]

NEAR_MISSES = [
    "DE89370400440532013001",
    "NO 12 GREAT WESTERN ARCADE",
    "SHIPMENT BELGRADE AUGUST25",
    "SWIFT TRANSACTION",
    "SWIFT COURIERS LTD",
    "9074729",
    "IMO 9074728",
    "4111 1111 1111 1112",
    "5493001KJTIIGC8Y1R13",
    BITCOIN_ADDRESS[:-1] + "b",
    "ravi@okbank",
    "J.DE VRIES",
    "256.1.1.1 1.2.3.4.5",
    "12:30:45",
    "SVWZ+123456789",
    "BALANCE +12345678.00",
    "31/02/2027",
    "é1234é 12•345",
    "SORT 20-11-33",
    "ALL 20 TOP 10",
    "REF ROBERT",
    "PAID VIA PAYPAL 123",
    "10115",
]

ADDRESS_CASES = [
    ("4 Alder Close, Leeds LS1 4AB", ["4 Alder Close", "LS1 4AB"]),
    ("Flat 2, 18 Mill Lane, York", ["18 Mill Lane"]),
    ("Am Markt 12, 34117 Kassel", ["Am Markt 12", "34117"]),
    ("8 avenue Victor Hugo, 75016 Paris", ["8 avenue Victor Hugo", "75016"]),
    ("Via Roma 3, 00184 Roma", ["Via Roma 3", "00184"]),
    ("Kerkstraat 20\n1017 GL Amsterdam", ["Kerkstraat 20", "1017 GL"]),
    ("ul. Długa 8, 31-146 Kraków", ["ul. Długa 8", "31-146"]),
    ("12000 W 42nd St, Suite 1200, Portland OR 97201", ["12000 W 42nd St", "97201"]),
    ("14 MG Road, Pune 411001", ["14 MG Road", "411001"]),
]


@pytest.fixture(scope="module")
def finder():
    return IdentifierFinder()


def build_batch(*payments):
    return FieldBatch([Record(payment, Source(index=0, count=1)) for payment in payments])


def find_in_payment(finder, **fields):
    return finder.find_identifiers(build_batch(Payment(**fields))).entities[0]


@pytest.mark.parametrize(("annotated_text", "entity_type", "value"), TEXT_CASES)
def test_find_identifiers_in_text_returns_exact_span_and_value(finder, annotated_text, entity_type, value):
    entities = find_in_payment(finder, text=annotated_text.replace("«", "").replace("»", ""))
    expected = (entity_type, annotated_text.index("«"), annotated_text.index("»") - 1, value)
    assert [(entity.type, entity.start, entity.end, entity.value) for entity in entities] == [expected]


def test_text_cases_cover_every_identifier_type():
    assert {entity_type for _, entity_type, _ in TEXT_CASES} == set(IDENTIFIER_TYPES)


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_find_identifiers_with_near_miss_returns_nothing(finder, text):
    assert find_in_payment(finder, text=text) == []


@pytest.mark.parametrize(("address", "expected_texts"), ADDRESS_CASES)
def test_find_identifiers_in_address_returns_street_and_postcode(finder, address, expected_texts):
    entities = find_in_payment(finder, debtor=Party(address=address))
    assert [(entity.type, entity.text) for entity in entities] == list(
        zip(["STREET", "POSTCODE"], expected_texts, strict=False)
    )


def test_find_identifiers_in_account_and_bic_fields_sets_country(finder):
    entities = find_in_payment(finder, creditor=Party(account="IR06 2960 0000 0010 0324 2000 01", bic="ABCDKG22"))
    assert [(entity.type, entity.field, entity.country) for entity in entities] == [
        ("IBAN", "creditor.account", "IR"),
        ("BIC", "creditor.bic", "KG"),
    ]


def test_find_identifiers_with_adjacent_numbers_keeps_spans_separate(finder):
    entities = find_in_payment(finder, text="INV 12345 USD 500.00 01.01.2027-31.01.2027")
    assert [entity.text for entity in entities] == ["12345", "USD 500.00", "01.01.2027", "31.01.2027"]


def test_find_identifiers_with_cue_in_previous_payment_returns_nothing(finder):
    assert finder.find_identifiers(build_batch(Payment(text="IMO"), Payment(text="9074729"))).entities == [[], []]


def test_find_identifiers_with_email_labels_its_tokens(finder):
    token_labels = finder.find_identifiers(
        build_batch(Payment(text="rent"), Payment(text="pay a@example.com now"))
    ).token_labels
    email_label = IDENTIFIER_TYPES.index("EMAIL") + 1
    assert token_labels.tolist() == [0, 0, *[email_label] * 5, 0]


def test_find_identifiers_with_random_text_returns_ordered_batch_independent_spans(finder):
    rng = random.Random(3)
    fragments = [
        fragment for annotated_text, _, _ in TEXT_CASES for fragment in annotated_text.replace("»", "«").split("«")
    ]
    fragments += [*string.punctuation, "٣", "²", "①", "\u200b", "é", "ß", "İ", "漢", "\n", "１２"]
    max_lengths = [2, 5, 99, 99]
    payments = []
    for _ in range(1500):
        text = "".join(rng.choice(fragments)[: rng.choice(max_lengths)] + rng.choice(["", " "]) for _ in range(8))
        payments.append(Payment(text=text, debtor=Party(address=text)))
    batched_entities = finder.find_identifiers(build_batch(*payments)).entities
    for payment, entities in zip(payments, batched_entities, strict=True):
        for field in ("text", "debtor.address"):
            previous_end = 0
            for entity in (entity for entity in entities if entity.field == field):
                assert previous_end <= entity.start < entity.end
                assert payment.text[entity.start : entity.end] == entity.text
                previous_end = entity.end
    assert batched_entities[:100] == [
        finder.find_identifiers(build_batch(payment)).entities[0] for payment in payments[:100]
    ]


def test_find_identifiers_with_repeated_creditor_prefix_validates_each_candidate_once(monkeypatch):
    iban_countries = []
    monkeypatch.setattr(banking, "_compile_iban_pattern", iban_countries.append)
    banking._trim_creditor_reference.cache_clear()
    batch = FieldBatch([Record(Payment(text="RF18 " * 1000), Source(index=0, count=1))])
    (entities,) = IdentifierFinder().find_identifiers(batch).entities
    assert [entity.value for entity in entities] == ["RF18"] * 1000
    assert banking._trim_creditor_reference.cache_info().misses <= 6
    assert not iban_countries
