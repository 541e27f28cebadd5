"""`hardset translate`: sample translations of a test set into a run."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from hardset.compute.models import served_name
from hardset.errors import HardsetError
from hardset.exchange.evaluation_set import load_evaluation_set, require_language
from hardset.exchange.forms import Data
from hardset.exchange.runs import GREEDY, RunSettings, check_run_folder, model_hash, open_run, read_about
from hardset.exchange.sources import Sources
from hardset.exchange.wmt_paragraphs import SUBMISSION, whole_documents
from hardset.lexicon.parallel import open_bitexts
from hardset.options import Count, Options, Seed, checking
from hardset.progress import log, progress_bar
from hardset.storage.hashes import digest, seeded_rank
from hardset.storage.paths import StrPath
from hardset.storage.reading import iter_lines
from hardset.storage.remote import is_url, shown
from hardset.storage.writing import check_outside_suites, check_writable, json_line, write_lines
from hardset.suite.storage import Suite
from hardset.systems.base import Backend, Generation, SampleRequest, Sampling
from hardset.systems.cleaning import clean_all
from hardset.systems.contexts import contexts_of
from hardset.systems.function import FunctionBackend, TranslateFunction
from hardset.systems.prompts import NO_CONTEXT, TEMPLATES, Context, Prompt, default_shots
from hardset.systems.registry import open_backend
from hardset.text.languages import Pair
from hardset.wording import counted

DEFAULT_SAMPLES = 10
SPARE_TOKENS = 48
THINKING_TOKENS = 4096
MAX_SAMPLES = 10_000
MAX_SOURCE_CHARACTERS = 100_000
_SEEDS = 2**31 // MAX_SAMPLES - 1
"""Servers take 32-bit seeds. Each item gets a block of MAX_SAMPLES of them."""


@dataclass(frozen=True)
class TranslateOptions(Options):
    """These are the settings of `translate` that have defaults. Each is the command's option of the same name.

    A run goes on only under the sampling settings, prompt and precision that it began with.
    """

    temperature: Annotated[float, Field(ge=0, le=100)] = 0.5
    top_p: Annotated[float, Field(gt=0, le=1)] = 1.0
    top_k: Annotated[int, Field(ge=0)] = 0
    thinking: bool = False
    seed: Seed = 1
    greedy: bool = False
    """Also make one greedy output for each source."""
    max_tokens: Count | None = None
    """By default, a token for each byte of the source and some to spare."""
    mode: Literal["chat", "completion"] | None = None
    template: StrPath | None = None
    shots: StrPath | None = None
    clean: bool = True
    revision: str | None = None
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    tensor_parallel: Count = 1
    concurrency: Count = 8
    api_key_env: str | None = None
    """The variable with the server's key. Without it, OPENAI_API_KEY goes only to OpenAI or OPENAI_BASE_URL."""
    encoding: str = "utf-8"
    command: str | list[str] | None = field(default=None, repr=False)
    """The program of the back end `command`, with its arguments. No shell reads it, and no run stores it."""
    timeout: Annotated[float, Field(gt=0, le=10**6)] | None = None
    """The seconds that the program may take for a batch, which are 600 by default."""
    batch_size: Count | None = None
    """The sources that a program or a function gets at a time."""


@dataclass(frozen=True)
class RunSummary:
    """This counts a run's samples and flags, and serves as the path of its folder."""

    path: Path
    samples: int
    added: int
    flags: Counter[str]
    unanswered: int = 0
    """This counts the samples whose token limit ran out before any translation."""

    def __fspath__(self) -> str:
        return str(self.path)


@checking("model", "pair", "url", "n", "output", "options")
def translate(
    testset: Suite | Data,
    *,
    backend: str | type[Backend] | Backend | TranslateFunction,
    model: str = "",
    output: StrPath,
    pair: str | None = None,
    url: str | None = None,
    n: int | None = None,
    options: TranslateOptions | None = None,
) -> RunSummary:
    """Draw `n` translations of each source into the run `output`. Called again, it draws only what is missing.

    `testset` is a suite, a file, a list of strings or a DataFrame, and needs a `pair` unless it is a suite. `backend`
    is `vllm`, `openai` (which needs a `url`), `transformers`, `command` (which needs that option), a function from a
    list of sources to their translations, or a `Backend` of your own as a class, an instance or `module:Name`.
    `model` is a folder, a name on the hub, or the server's name for it. `n` is 10 by default, and 1 for a program
    or a function.

    The result counts the samples and their flags, and `evaluate` takes it as a system.
    """
    options = options or TranslateOptions()
    _check_count(1 if n is None else n, options)
    _check_folder(output)
    test_set = load_evaluation_set(testset, pair, encoding=options.encoding)
    if not (languages := test_set.pair):
        raise HardsetError(
            f"{test_set.sources.name} does not say what to translate into. Pass --pair, such as --pair zh-en."
        )
    sources = _as_the_run_knows(test_set.sources, Path(output))
    for name, text in zip(sources.ids, sources.texts, strict=True):
        if len(text) > MAX_SOURCE_CHARACTERS:
            raise HardsetError(
                f"{sources.name}, item {name}: longer than {MAX_SOURCE_CHARACTERS:,} characters. "
                "Split the text into sentences or paragraphs, one a line."
            )
    require_language(languages.source, sources.texts, sources.name, f"the source of {languages}")
    translator = open_backend(backend, model, url, pair=languages, **asdict(options))
    if n is None:
        _check_count(n := DEFAULT_SAMPLES if translator.takes_sampling else 1, options)
    prompt = _prompt(translator, languages, options)
    contexts = contexts_of(test_set.sources) if prompt.uses_context else []
    if contexts and not any(map(any, contexts)):
        log.warning("%s has no text around its sources, so {before} and {after} stay empty.", sources.name)
    sampling = Sampling(options.temperature, options.top_p, options.top_k, options.thinking)
    kind = type(translator)
    decoding = asdict(sampling) | {name: getattr(options, name) for name in ("seed", "max_tokens", "precision")}
    settings = RunSettings(
        sources=sources.identity,
        pair=str(languages),
        backend=backend if isinstance(backend, str) else _kind_name(kind),
        model=translator.name or served_name(model) or kind.__name__,
        revision=str(translator.revision),
        mode=translator.mode,
        template=prompt.template,
        shots=prompt.shots,
        clean=options.clean,
        **(decoding if translator.takes_sampling else {}),
        **translator.run_settings,
    )
    if model and not translator.locates_model:
        settings.model_hash = model_hash(model)
    if contexts:
        settings.context_hash = digest(list(map(list, contexts)))[:16]

    def records(generations: Sequence[Generation]) -> Iterator[dict[str, Any]]:
        cleaned = clean_all(generations, languages, translator.mode, options.clean)
        for (request, sample, raw, *_), (text, flags) in zip(generations, cleaned, strict=True):
            sample_name = GREEDY if request.greedy else sample
            yield {"id": sources.ids[request.item], "sample": sample_name, "text": text, "raw": raw, "flags": flags}

    with open_run(Path(output), settings, n, len(sources)) as run:
        before = len(run.records)
        done = {(row["id"], row["sample"]) for row in run.records}
        # The run may know the lines by other ids, and have a canary before them.
        around = dict(zip(reversed(sources.ids), reversed(contexts), strict=False))
        requests = list(_requests(sources, around, done, n, options))
        wanted = sum(request.count for request in requests)
        mode = f" ({translator.mode})" if translator.takes_sampling else ""  # a program or a function has none
        log.info("Drawing %s from %s%s.", counted(wanted, "sample"), settings.model, mode)
        written = [request for request in requests if request.source.strip()]
        with progress_bar("Translating", wanted, " samples") as bar:
            for generations in translator.generate(written, prompt, sampling):
                try:
                    run.disclaim(translator.ignored_settings)
                    run.append(records(generations))
                except OSError as error:
                    raise HardsetError(
                        f"{output}: cannot be written ({error.strerror}). Finished samples are kept; free some space, "
                        "and the same command goes on from them."
                    ) from None
                bar.update(len(generations))
        # A model would invent something for a blank line. These come last, so that a refused setting binds no run.
        blank = [request for request in requests if not request.source.strip()]
        run.append(records([Generation(request, sample, "", False) for request in blank for sample in request.samples]))
        run.settle(n, sources)
        run.sort(sources)
    if (added := len(run.records) - before) < wanted:
        raise HardsetError(
            f"{output}: {wanted - added:,} of {counted(wanted, 'sample')} failed ({translator.failure}). The rest are "
            "kept; run the same command again to retry them."
        )
    _write_submission(Path(output), sources, run.records)
    flags = Counter(flag for row in run.records for flag in row["flags"])
    unanswered = sum({"truncated", "empty"} <= set(row["flags"]) for row in run.records)
    return RunSummary(Path(output), len(run.records), added, flags, unanswered)


def _write_submission(folder: Path, sources: Sources, records: Sequence[dict[str, Any]]) -> None:
    """WMT's paragraphs go back as whole documents, made of the greedy outputs or else of the first samples."""
    texts = {row["id"]: row["text"] for sample in (0, GREEDY) for row in records if row["sample"] == sample}
    if not sources.supersets and (documents := whole_documents({name: texts[name] for name in sources.ids})):
        write_lines(folder / SUBMISSION, map(json_line, documents), overwrite=True)
        log.info("%s holds the documents as WMT takes them.", folder / SUBMISSION)


def _check_count(n: int, options: TranslateOptions) -> None:
    if not 1 <= n <= MAX_SAMPLES or (n > 1 and options.temperature == 0):
        raise HardsetError(f"-n must be 1 to {MAX_SAMPLES}, and 1 at temperature 0, where all samples are the same.")


def _kind_name(kind: type[Backend]) -> str:
    return "function" if kind is FunctionBackend else f"{kind.__module__}:{kind.__name__}"


def _check_folder(output: StrPath) -> None:
    """A model can take long to download, so a folder that can hold no run is refused first."""
    if is_url(output):
        raise HardsetError(f"{shown(str(output))}: a run is written as it goes, so it needs a local folder. Name one.")
    check_outside_suites(Path(output))
    check_run_folder(Path(output))
    check_writable(Path(output))


def _as_the_run_knows(sources: Sources, folder: Path) -> Sources:
    """A run may have begun on the same lines under their numbers, or with their canary."""
    begun = about.settings.sources if (about := read_about(folder)) else None
    forms = (sources, sources.with_canary or sources, sources.numbered())
    return next((form for form in forms if form.identity == begun), sources)


def _prompt(translator: Backend, pair: Pair, options: TranslateOptions) -> Prompt:
    if options.template:
        template = "\n".join(iter_lines(Path(options.template), options.encoding)).rstrip("\n")
    else:
        template = translator.default_template() or TEMPLATES[translator.mode]
    if options.shots:
        [bitext] = open_bitexts([Path(options.shots)], pair, encoding=options.encoding)
        shots = tuple((source, target) for source, target in bitext.rows() if source and target)
    else:
        shots = default_shots(pair) if translator.mode == "completion" else ()
    try:
        return Prompt(pair, template, shots)
    except HardsetError as error:
        raise HardsetError(f"{options.template or translator.name}: {error}") from None


def _requests(
    sources: Sources,
    contexts: Mapping[str, Context],
    done: set[tuple[str, int | str]],
    n: int,
    options: TranslateOptions,
) -> Iterator[SampleRequest]:
    for item, (name, source) in enumerate(zip(sources.ids, sources.texts, strict=True)):
        limit = options.max_tokens or SPARE_TOKENS + len(source.encode()) + THINKING_TOKENS * options.thinking
        seed = seeded_rank(f"{name}:{source}", options.seed) % _SEEDS * MAX_SAMPLES
        context = contexts.get(name, NO_CONTEXT)
        missing = [sample for sample in range(n) if (name, sample) not in done]
        for _, run in groupby(enumerate(missing), lambda pair: pair[1] - pair[0]):
            samples = [sample for _, sample in run]
            yield SampleRequest(item, source, samples[0], len(samples), seed, limit, context=context)
        if options.greedy and (name, GREEDY) not in done:
            yield SampleRequest(item, source, 0, 1, seed, limit, greedy=True, context=context)
