"""Gives each concurrent batch its own matcher. Matching is the slowest stage, and a matcher is not thread-safe."""

from collections.abc import Iterator
from contextlib import contextmanager

from wirescreen.matching.matcher import Matcher
from wirescreen.matching.variant_matcher import VariantMatcher


class MatcherPool:
    """The idle matchers for one list index. It grows to the largest number of concurrent calls."""

    def __init__(self, prototype: Matcher) -> None:
        self.prototype = prototype  # never lent: during a list switch, two pools may exist for it
        self._idle_matchers: list[tuple[Matcher, VariantMatcher]] = []

    @contextmanager
    def borrow_matchers(self) -> Iterator[tuple[Matcher, VariantMatcher]]:
        """Lend the most recently used idle pair, whose caches are warm, or else a new one. Never blocks."""
        try:
            matchers = self._idle_matchers.pop()
        except IndexError:
            matchers = self.prototype.clone(), VariantMatcher()
        yield matchers
        self._idle_matchers.append(matchers)  # not after an exception, which may leave their buffers inconsistent
