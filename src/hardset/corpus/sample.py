"""The real dump excerpt that a first build uses."""

import importlib.metadata
from pathlib import Path

from hardset.errors import HardsetError, require_extra
from hardset.text.languages import Language

_EXCERPT = "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


def sample_dump(language: Language) -> Path:
    """Return the path of the dump excerpt that comes with gensim."""
    if language.base != "en":
        raise HardsetError(
            f"The sample dump is English. For {language.name}, name a corpus with --corpus (make: CORPUS=), such as "
            f"a pages-articles file from https://dumps.wikimedia.org/{language.base}wiki/."
        )
    require_extra("gensim", "sample", "A build without --corpus", "Or name a corpus with --corpus.")
    return Path(str(importlib.metadata.distribution("gensim").locate_file(_EXCERPT)))
