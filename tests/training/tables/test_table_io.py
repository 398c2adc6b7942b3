import gzip

from wirescreen.training.tables.table_io import WordRow, read_table, write_table


def test_write_table_word_rows_round_trip_with_stored_header(tmp_path):
    rows = [WordRow("rent", 1, "NN", 5, 3, 1, 17, 8), WordRow("acme", 1, "", 3, 0, 4, 2, 5)]
    write_table(tmp_path, WordRow, rows * 2)
    header = gzip.decompress((tmp_path / "words.tsv.gz").read_bytes()).decode().splitlines()[0]
    assert header.split("\t") == ["word", "wordnet", "pos", "english", "foreign", "capitalised", "cluster", "sense"]
    assert read_table(tmp_path, WordRow) == sorted(rows)
