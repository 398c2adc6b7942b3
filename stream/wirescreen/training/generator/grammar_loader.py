"""Loads the grammar: its regions, each with its rules and the word lists of its countries."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain
from pathlib import Path
from random import Random

import msgspec

from wirescreen.errors import ConfigError
from wirescreen.files.yaml_reader import read_yaml
from wirescreen.training.generator import word_lists
from wirescreen.training.generator.template_compiler import ExpansionContext, GrammarRule, compile_template

ROOT_REGION = "world"  # all other regions inherit from it
_VOCABULARY_NAMES = (
    "brands",
    "banks",
    "org_words",
    "payment_words",
    "titles",
    "street_words",
    "given_names",
    "surnames",
)
_EVERYDAY_WORD_COUNT = 700  # beyond this frequency rank, the words include names
_MIN_RARE_WORD_LENGTH = 4
_MIN_ORGANISATION_COUNT = 20  # a model would memorise a shorter list

type NamedWordLists = Iterator[tuple[str, list[str]]]  # (rule name, words)


class RegionDefinition(msgspec.Struct, forbid_unknown_fields=True):
    """A region's section of a grammar file."""

    rules: dict[str, str] = {}
    inherits: str = ROOT_REGION
    weight: float = 0
    countries: str = ""
    faker: str = ""
    language: str = ""


class TextGrammar:
    """The compiled rules of every region in a directory of grammar files."""

    def __init__(self, directory: Path) -> None:
        self._regions: dict[str, RegionDefinition] = {}
        for path in sorted(directory.glob("*.yaml")):
            for region_name, region in _read_regions(path).items():
                # A later file may add rules to a region, as the `world_*` files do.
                self._regions.setdefault(region_name, region).rules.update(region.rules)
        self.rules_by_region: dict[str, dict[str, GrammarRule]] = {}
        self._region_rules = [self._compile_region(region_name) for region_name in self._regions]
        self._cumulative_weights = list(accumulate(region.weight for region in self._regions.values()))

    def expand_rule(self, rule_name: str, random: Random) -> str:
        """Expand `rule_name` to one marked text, in a region that is sampled by weight."""
        context = ExpansionContext(random, self._sample_region_rules(random), self._sample_region_rules)
        return context.rules[rule_name](context)

    def _sample_region_rules(self, random: Random) -> Mapping[str, GrammarRule]:
        region_index = bisect(self._cumulative_weights, random.random() * self._cumulative_weights[-1])
        return self._region_rules[region_index]

    def _compile_region(self, region_name: str) -> dict[str, GrammarRule]:
        if region_name in self.rules_by_region:
            return self.rules_by_region[region_name]
        region = self._regions[region_name]
        if region.inherits not in self._regions:
            raise ConfigError(f"grammar region {region_name}: `inherits` names the unknown region `{region.inherits}`")
        rules = {} if region_name == ROOT_REGION else dict(self._compile_region(region.inherits))
        rules |= _build_word_list_rules(region_name, region)
        rule_names = rules.keys() | region.rules.keys()
        for rule_name, template in region.rules.items():
            try:
                rules[rule_name] = compile_template(template, rule_names, rules.get(rule_name))
            except ValueError as error:
                raise ConfigError(f"grammar region {region_name}, rule {rule_name}: {error}") from None
        self.rules_by_region[region_name] = rules
        return rules


def _read_regions(path: Path) -> dict[str, RegionDefinition]:
    try:
        return msgspec.convert(read_yaml(path), dict[str, RegionDefinition])
    except msgspec.ValidationError as error:
        raise ConfigError(f"{path}: {error}") from None


def _build_word_list_rules(region_name: str, region: RegionDefinition) -> dict[str, GrammarRule]:
    """Build a rule for each non-empty word list of `region`. For an empty list, the inherited rule applies."""
    words_by_rule: dict[str, list[str]] = defaultdict(list)
    for rule_name, words in chain(
        _iter_name_lists(region_name, region), _iter_country_lists(region), _iter_language_lists(region)
    ):
        words_by_rule[rule_name] += words
    rules = {rule_name: _build_uniform_rule(words) for rule_name, words in words_by_rule.items() if words}
    town_weights = {
        town: weight
        for country_code in region.countries.split()
        for town, weight in word_lists.get_town_weights(country_code).items()
    }
    if town_weights:
        rules["towns"] = _build_weighted_rule(town_weights)
    return rules


def _iter_name_lists(region_name: str, region: RegionDefinition) -> NamedWordLists:
    for vocabulary_name in _VOCABULARY_NAMES:
        words = word_lists.load_vocabulary_sections(vocabulary_name).get(region_name, [])
        yield vocabulary_name, words
        if region_name == ROOT_REGION:
            yield f"world_{vocabulary_name}", words
    for rule_name, role in (("given_names", "given"), ("surnames", "surname")):
        for locale in region.faker.split():
            yield rule_name, word_lists.load_faker_names(locale, role)
        if region_name == ROOT_REGION:
            yield f"listed_{role}", word_lists.load_person_names(role)


def _iter_country_lists(region: RegionDefinition) -> NamedWordLists:
    for country_code in region.countries.split():
        yield "states", word_lists.get_state_names(country_code)
        for rule_name, spelling in word_lists.get_country_spellings(country_code).items():
            yield rule_name, [spelling]
        for kind, names in word_lists.get_organisation_names(country_code).items():
            if len(names) >= _MIN_ORGANISATION_COUNT:
                yield f"listed_{kind}", names


def _iter_language_lists(region: RegionDefinition) -> NamedWordLists:
    if region.language:
        words = word_lists.load_frequent_words(region.language)
        rarer_words = words[_EVERYDAY_WORD_COUNT:]
        yield "everyday_words", words[:_EVERYDAY_WORD_COUNT]
        yield "plain_words", word_lists.exclude_known_names(rarer_words)
        yield "rare_words", [word.capitalize() for word in rarer_words if len(word) >= _MIN_RARE_WORD_LENGTH]


def _build_uniform_rule(words: Sequence[str]) -> GrammarRule:
    return lambda context: context.random.choice(words)


def _build_weighted_rule(word_weights: word_lists.WordWeights) -> GrammarRule:
    words, cumulative_weights = list(word_weights), list(accumulate(word_weights.values()))
    return lambda context: context.random.choices(words, cum_weights=cumulative_weights)[0]
