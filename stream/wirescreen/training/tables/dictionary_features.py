"""Word features from WordNet, NLTK's part-of-speech tagger and wordfreq."""

from collections.abc import Iterator, Mapping

import wordfreq
from nltk.corpus import wordnet
from nltk.tag import PerceptronTagger

from wirescreen.text.tokenizer import split_folded_words
from wirescreen.training.tables.embedding_features import EmbeddingFeatures
from wirescreen.training.tables.table_io import WordRow

_MAIN_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
_OTHER_LANGUAGES = ("cs", "da", "fi", "fil", "hu", "id", "ms", "nb", "pl", "ro", "ru", "sh", "sv", "tr", "vi")
_MAX_ENGLISH_WORDS = 1_000_000
_MAX_MAIN_LANGUAGE_WORDS = 30_000
_MAX_OTHER_LANGUAGE_WORDS = 9_000
_MIN_ZIPF_FOR_ROW = 2
_MIN_ZIPF_FOR_POS_TAG = 3
# wordfreq groups words in bands of descending frequency, starting at _MAX_ZIPF.
_MAX_ZIPF = 9
_BANDS_PER_ZIPF_UNIT = 100
_NO_EMBEDDING = EmbeddingFeatures(0, 0, 0)


def load_english_frequencies() -> dict[str, int]:
    """Return the Zipf frequency of each folded English word."""
    return _load_frequencies("en", _MAX_ENGLISH_WORDS)


def load_foreign_frequencies() -> dict[str, int]:
    """Return the maximum Zipf frequency of each folded word over the languages other than English."""
    max_frequencies: dict[str, int] = {}
    for language in _MAIN_LANGUAGES + _OTHER_LANGUAGES:
        max_words = _MAX_MAIN_LANGUAGE_WORDS if language in _MAIN_LANGUAGES else _MAX_OTHER_LANGUAGE_WORDS
        for word, zipf in _load_frequencies(language, max_words).items():
            max_frequencies[word] = max(zipf, max_frequencies.get(word, 0))
    return max_frequencies


def _load_frequencies(language: str, max_words: int) -> dict[str, int]:
    ranked_words = [
        (word, round(_MAX_ZIPF - band_index / _BANDS_PER_ZIPF_UNIT))
        for band_index, band in enumerate(wordfreq.get_frequency_list(language))
        for word in band
    ][:max_words]
    frequencies: dict[str, int] = {}
    for folded_words, (_, zipf) in zip(
        split_folded_words([word for word, _ in ranked_words]), ranked_words, strict=True
    ):
        if len(folded_words) == 1 and folded_words[0].isalpha():
            frequencies.setdefault(folded_words[0], zipf)
    return frequencies


def build_word_rows(
    english_frequencies: Mapping[str, int],
    foreign_frequencies: Mapping[str, int],
    embedding_features: Mapping[str, EmbeddingFeatures],
) -> Iterator[WordRow]:
    """Yield a row for each WordNet lemma, each attested inflection of a lemma, and each word that is not rare."""
    lemmas = {name for name in wordnet.all_lemma_names() if name.isalpha()}
    pos_tagger = PerceptronTagger()
    for word in lemmas.union(english_frequencies, foreign_frequencies, embedding_features):
        has_synsets = wordnet.morphy(word) is not None  # the lookup that `synsets` does, without loading the synsets
        english_zipf = english_frequencies.get(word, 0)
        is_in_use = english_zipf >= _MIN_ZIPF_FOR_ROW or word in foreign_frequencies or word in embedding_features
        if has_synsets or is_in_use:
            pos_tag = pos_tagger.tag([word])[0][1] if english_zipf >= _MIN_ZIPF_FOR_POS_TAG else ""
            foreign_zipf = foreign_frequencies.get(word, 0)
            embedding = embedding_features.get(word, _NO_EMBEDDING)
            yield WordRow(word, int(has_synsets), pos_tag, english_zipf, foreign_zipf, *embedding)
