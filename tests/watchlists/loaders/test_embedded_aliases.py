import pytest

from wirescreen.watchlists.loaders.embedded_aliases import extract_embedded_names


@pytest.mark.parametrize(
    ("text", "strong_names", "weak_names"),
    [
        ("Far Co. (a.k.a. Feto; Feto Trade Ltd)", ["Far Co.", "Feto", "Feto Trade Ltd"], []),
        ("Far Co., a.k.a. Near Co. (FNC)", ["Far Co.", "Near Co."], ["FNC"]),
        ("Alpha (Hong Kong) Ltd", ["Alpha (Hong Kong) Ltd"], []),
        ("Abu Tarsim (original script: Абу Тарсим)", ["Abu Tarsim", "Абу Тарсим"], []),
        ("Safa Tarsim, born 1 Jan. 1953", ["Safa Tarsim"], []),
        ("ZVS (Zarkovia Vehicle Spares)", ["ZVS", "Zarkovia Vehicle Spares"], []),
        ("Pearl (a.k.a. Nei Chu) Tarsim", ["Pearl Tarsim", "Nei Chu"], []),
    ],
)
def test_extract_embedded_names_annotated_name_yields_strong_and_weak_names(text, strong_names, weak_names):
    assert list(extract_embedded_names(text)) == [(name, False) for name in strong_names] + [
        (name, True) for name in weak_names
    ]
