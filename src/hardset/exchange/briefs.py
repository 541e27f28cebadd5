"""What goes with an export: instructions for translators, and the facts of a submission."""

from collections.abc import Sequence

from hardset.records import Item
from hardset.storage.tables import printable
from hardset.text.languages import Pair, english_name

_HOW = {
    "xlsx": "Write in the column target. You may sort and filter whole rows, but leave id and source as they are. "
    "The context is there to be read, not translated. Put doubts, and mistakes in a source, under comment.",
    "xliff": "Leave the ids and the sources as they are. A unit's note gives its context, which is not to be "
    "translated. Put doubts, and mistakes in a source, in a note of your own.",
    "text": "Return one line for each line, in the same order, as UTF-8. Never join, split or remove a line.",
}


def translators_brief(pair: Pair, form: str, licence: str) -> list[str]:
    return [
        f"Please translate each sentence from {english_name(pair.source)} into {english_name(pair.target)}.",
        "Translate from scratch. Use no machine translation and no language model, not even for a draft: these "
        "translations will be used to judge such systems. Dictionaries and reference works are welcome.",
        "The sentences are unrelated, and many are hard on purpose. Translate each one whole, add no explanation, "
        "and keep its numbers and names. Leave a sentence empty rather than guess; you can deliver in parts.",
        _HOW[form],
        licence,
    ]


def submission_note(name: str, items: Sequence[Item], pair: Pair, licence: str) -> list[str]:
    """Articles are listed by title, apart from their sentences, so that the list says nothing of an item."""
    from hardset.text.words import length, length_unit

    articles = sorted({(item.title, item.url, item.revision_id) for item in items if item.title or item.url})
    credits = [
        "- " + printable(", ".join(filter(None, (title, url, revision and f"revision {revision}"))))
        for title, url, revision in articles
    ]
    return [
        f"Test suite {printable(name)}",
        "",
        f"Languages: {english_name(pair.source)} into {english_name(pair.target)} ({pair})",
        f"Segments: {len(items)}, each a document of its own",
        f"Source {length_unit(pair.source)}: {sum(length(pair.source, item.source) for item in items)}",
        f"Segments with references: {sum(bool(item.references) for item in items)}",
        "",
        "Licence and attribution",
        "",
        licence,
        *(["", *credits] if credits else []),
    ]
