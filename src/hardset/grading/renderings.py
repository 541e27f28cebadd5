"""Find what each output wrote for an item's focus, and group equal renderings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import orjson

from hardset.compute.cache import cache_folder, recall_rows, remember_rows
from hardset.compute.code import code_digest
from hardset.compute.encoder import LABSE, TEXTS_A_CALL, Encoder
from hardset.compute.engines import batched
from hardset.compute.models import locate
from hardset.errors import require_extra
from hardset.grading.alignment import WeighedWord, weigh_words
from hardset.grading.boundaries import settle_spans
from hardset.progress import progress_bar
from hardset.records import Item, Span
from hardset.storage.hashes import digest, seeded_rank
from hardset.text.folding import folded, occurrences, unfolded_span
from hardset.text.languages import Language, Pair

ITEMS_A_BLOCK = 64
"""The words of this many items' outputs are held in memory together."""


@dataclass(frozen=True)
class Rendering:
    """One way in which outputs render an item's focus."""

    text: str
    whole: bool
    """Whether the focus was omitted or could not be located. Then `text` is the whole output."""
    count: int
    """How many outputs have it, repeats included."""
    example: str
    """One whole output that has it, verbatim."""
    span: Span
    """Where `text` stands in the example."""
    members: dict[str, Span | None]
    """Each distinct output that has it, with its place there. Only `corrected` can leave an output without one."""

    def corrected(self, text: str, target: Language) -> "Rendering":
        """Return the rendering of the same outputs with another span, given by the text that a grader marked."""
        form = folded(target, text)

        def nearest(output: str, old: Span | None) -> Span | None:
            spans = (unfolded_span(target, output, span) for span in occurrences(form, folded(target, output)))
            return min(spans, key=lambda span: abs(sum(span) - sum(old or span)), default=None)

        members = {output: nearest(output, span) for output, span in self.members.items()}
        whole = form == folded(target, self.example)
        return replace(self, text=text, whole=whole, span=members[self.example] or self.span, members=members)


def find_renderings(
    items: Sequence[Item], outputs: Sequence[Sequence[str]], pair: Pair, *, encoder: Encoder = LABSE, cache: bool = True
) -> list[list[Rendering]]:
    """Return the distinct renderings of each item's focus.

    Args:
        items: The items. One that has no focus has no renderings.
        outputs: For each item, all its outputs over systems and samples, repeats included.
        pair: The direction of translation.
        encoder: The multilingual encoder whose states align the words.
        cache: Whether to use alignments that were computed before.

    Returns:
        For each item its renderings, in a seeded order that says nothing of their counts. Every output of an item
        with a focus is a member of exactly one.
    """
    counts = [Counter(texts if item.focus else ()) for item, texts in zip(items, outputs, strict=True)]
    if not any(counts):  # then no model is needed
        return [[] for _ in items]
    weighed = _weighed_outputs(items, counts, pair.target, encoder, cache)
    return [
        _grouped(item, counted, settle_spans(words, pair.target), pair.target)
        for words, item, counted in zip(weighed, items, counts, strict=True)
    ]


def _weighed_outputs(
    items: Sequence[Item], outputs: Sequence[Counter[str]], target: Language, encoder: Encoder, cache: bool
) -> Iterator[dict[str, list[WeighedWord]]]:
    """Yield the weighed words of each item's distinct outputs. The encoder reads only what the cache lacks."""
    require_extra("transformers", "neural", "Locating renderings")
    revision = locate(encoder.model, encoder.revision).revision
    method = digest(code_digest(weigh_words.__module__), revision, encoder.layer, encoder.precision, target.code)
    database = cache_folder("alignments") / "words.sqlite"
    with progress_bar("Locating renderings", sum(map(len, outputs)), " translations") as bar:
        for block in batched(zip(items, outputs, strict=True), ITEMS_A_BLOCK):
            keys = [
                {text: bytes.fromhex(digest(method, item.source, item.focus, text)) for text in sorted(texts)}
                for item, texts in block
            ]
            pairs = {key: (item, text) for (item, _), own in zip(block, keys, strict=True) for text, key in own.items()}
            rows = recall_rows(database, pairs) if cache else {}
            for missing in batched((key for key in pairs if key not in rows), TEXTS_A_CALL):
                aligned = dict(zip(missing, _aligned([pairs[key] for key in missing], target, encoder), strict=True))
                remember_rows(database, aligned)
                rows |= aligned
            for own in keys:
                yield {text: [WeighedWord(*word) for word in orjson.loads(rows[key])] for text, key in own.items()}
            bar.update(sum(map(len, keys)))


def _aligned(pairs: list[tuple[Item, str]], target: Language, encoder: Encoder) -> Iterator[bytes]:
    """Yield the weighed words of each item's output, as the cache stores them."""
    texts = list(dict.fromkeys(text for item, output in pairs for text in (item.source, output)))
    states = dict(zip(texts, encoder.token_states(texts), strict=True))
    for item, output in pairs:
        words = weigh_words(states[item.source], item.focus or (0, 0), output, states[output], target)
        yield orjson.dumps(list(map(tuple, words)))


def looks_like_formula(text: str) -> bool:
    """Tell whether a spreadsheet would evaluate a cell of a text file that holds this."""
    return text.lstrip().startswith(("=", "+", "-", "@"))


def _grouped(item: Item, counts: Counter[str], spans: Mapping[str, Span], target: Language) -> list[Rendering]:
    groups: dict[str, dict[str, Span]] = {}
    for output in sorted(counts, key=lambda output: (-counts[output], seeded_rank(output, 0))):
        start, end = spans.get(output, (0, len(output)))
        groups.setdefault(folded(target, output[start:end]), {})[output] = start, end
    renderings = []
    for form in sorted(groups, key=lambda form: seeded_rank(item.id + form, 0)):
        members = groups[form]
        example = min(members, key=looks_like_formula)  # an export holds it verbatim
        start, end = members[example]
        whole, count = not members.keys() & spans.keys(), sum(counts[output] for output in members)
        renderings.append(Rendering(example[start:end], whole, count, example, (start, end), dict(members)))
    return renderings
