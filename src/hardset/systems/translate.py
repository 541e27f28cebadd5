"""`hardset translate`: sample translations of a test set into a run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from hardset.errors import HardsetError, require_extra
from hardset.exchange.evaluation_set import load_evaluation_set, require_language
from hardset.exchange.runs import GREEDY, RunSettings, check_run_folder, model_hash, open_run, read_about
from hardset.exchange.sources import Sources
from hardset.lexicon.parallel import open_bitexts
from hardset.options import Count, Options, Seed, checking
from hardset.progress import log, progress_bar
from hardset.storage.hashes import seeded_rank
from hardset.storage.paths import StrPath
from hardset.storage.reading import iter_lines
from hardset.storage.remote import is_url, shown
from hardset.storage.writing import check_outside_suites, check_writable
from hardset.systems.base import Generation, Request, Sampling, Translator
from hardset.systems.cleaning import clean
from hardset.systems.prompts import TEMPLATES, Prompt, default_shots
from hardset.text.languages import Pair

Backend = Literal["vllm", "openai", "transformers"]

SPARE_TOKENS = 48
THINKING_TOKENS = 4096
MAX_SAMPLES = 10_000
MAX_SOURCE_CHARACTERS = 100_000
_SEEDS = 2**31 // MAX_SAMPLES - 1
"""Servers take 32-bit seeds. Each item gets a block of MAX_SAMPLES of them."""


@dataclass(frozen=True)
class TranslateOptions(Options):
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


@dataclass(frozen=True)
class RunSummary:
    path: Path
    samples: int
    added: int
    flags: Counter[str]

    def __fspath__(self) -> str:
        return str(self.path)


@checking("backend", "url", "n")
def translate(
    testset: StrPath,
    *,
    backend: Backend,
    model: str,
    output: StrPath,
    pair: str | None = None,
    url: str | None = None,
    n: int = 10,
    options: TranslateOptions | None = None,
) -> RunSummary:
    """Draw n samples for each source. Called again on the same `output`, it draws only what is missing."""
    options = options or TranslateOptions()
    if not 1 <= n <= MAX_SAMPLES or (n > 1 and options.temperature == 0):
        raise HardsetError(f"-n must be 1 to {MAX_SAMPLES}, and 1 at temperature 0, where all samples are the same.")
    _check_folder(output)
    test_set = load_evaluation_set(Path(testset), pair, (), None, None, options.encoding)
    if not (languages := test_set.pair):
        raise HardsetError(f"{testset} does not say what to translate into. Pass --pair, such as --pair zh-en.")
    sources = _as_the_run_knows(test_set.sources, Path(output))
    for name, text in zip(sources.ids, sources.texts, strict=True):
        if len(text) > MAX_SOURCE_CHARACTERS:
            raise HardsetError(
                f"{testset}, item {name}: longer than {MAX_SOURCE_CHARACTERS:,} characters. "
                "Split the text into sentences or paragraphs, one a line."
            )
    require_language(languages.source, sources.texts, sources.name, f"the source of {languages}")
    translator = _open_translator(backend, model, url, languages, options)
    prompt = _prompt(translator, languages, options)
    sampling = Sampling(options.temperature, options.top_p, options.top_k, options.thinking)
    settings = {
        "sources": sources.identity,
        "pair": str(languages),
        "backend": backend,
        "model": translator.name,
        **({"model_hash": model_hash(model)} if backend == "openai" else {}),
        "revision": translator.revision,
        "mode": translator.mode,
        "template": prompt.template,
        "shots": prompt.shots,
        **asdict(sampling),
        **{name: getattr(options, name) for name in ("seed", "max_tokens", "clean", "precision")},
    }

    def record(generation: Generation) -> dict[str, Any]:
        request, sample, raw, truncated = generation
        text, flags = clean(raw, truncated, request.source, prompt, translator.mode, options.clean)
        sample_name = GREEDY if request.greedy else sample
        return {"id": sources.ids[request.item], "sample": sample_name, "text": text, "raw": raw, "flags": flags}

    with open_run(Path(output), RunSettings(**settings), n) as run:
        before = len(run.records)
        requests = list(_requests(sources, {(row["id"], row["sample"]) for row in run.records}, n, options))
        wanted = sum(request.count for request in requests)
        log.info("Drawing %s samples from %s (%s).", f"{wanted:,}", translator.name, translator.mode)
        with progress_bar("Translating", wanted, " samples") as bar:
            for generations in translator.generate([one for one in requests if one.source.strip()], prompt, sampling):
                try:
                    run.append(map(record, generations))
                except OSError as error:
                    raise HardsetError(
                        f"{output}: cannot be written ({error.strerror}). Finished samples are kept; free some space, "
                        "and the same command goes on from them."
                    ) from None
                bar.update(len(generations))
        # A model would invent something for a blank line. These come last, so that a refused setting binds no run.
        blank = [request for request in requests if not request.source.strip()]
        run.append(record(Generation(one, one.first + at, "", False)) for one in blank for at in range(one.count))
        run.settle(n, sources)
        run.sort(sources)
    if (added := len(run.records) - before) < wanted:
        reason = translator.failures[-1] if translator.failures else "the back end gave no reason"
        raise HardsetError(
            f"{output}: {wanted - added} of {wanted} samples failed ({reason}). The rest are kept; run the same "
            "command again to retry them."
        )
    return RunSummary(
        Path(output), len(run.records), added, Counter(flag for row in run.records for flag in row["flags"])
    )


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


def _open_translator(
    backend: Backend, model: str, url: str | None, pair: Pair, options: TranslateOptions
) -> Translator:
    if backend == "openai":
        from hardset.systems.openai_server import OpenAIServer

        return OpenAIServer(model, url, options.mode, options.concurrency, options.api_key_env)
    if url:
        raise HardsetError(f"--url names a server, but {backend} runs the model here. Use --backend openai.")
    if backend == "vllm":
        require_extra("vllm", "vllm", "The vllm back end")
        from hardset.systems.vllm_engine import VllmEngine

        return VllmEngine(model, options.revision, options.mode, options.precision, options.tensor_parallel)
    require_extra("transformers", "neural", "The transformers back end")
    from hardset.systems.transformers_models import TransformersModel

    return TransformersModel(model, options.revision, options.mode, options.precision, pair)


def _prompt(translator: Translator, pair: Pair, options: TranslateOptions) -> Prompt:
    if options.template:
        template = "\n".join(iter_lines(Path(options.template), options.encoding)).rstrip("\n")
    else:
        template = translator.default_template() or TEMPLATES[translator.mode]
    if options.shots:
        [bitext] = open_bitexts([Path(options.shots)], pair, encoding=options.encoding)
        return Prompt(pair, template, tuple(row for row in bitext.rows() if all(row)))
    return Prompt(pair, template, default_shots(pair) if translator.mode == "completion" else ())


def _requests(
    sources: Sources, done: set[tuple[str, int | str]], n: int, options: TranslateOptions
) -> Iterator[Request]:
    for item, (name, source) in enumerate(zip(sources.ids, sources.texts, strict=True)):
        limit = options.max_tokens or SPARE_TOKENS + len(source.encode()) + THINKING_TOKENS * options.thinking
        whole = Request(item, source, 0, n, seeded_rank(f"{name}:{source}", options.seed) % _SEEDS * MAX_SAMPLES, limit)
        missing = [sample for sample in range(n) if (name, sample) not in done]
        for _, run in groupby(enumerate(missing), lambda pair: pair[1] - pair[0]):
            samples = [sample for _, sample in run]
            yield whole.part(samples[0], len(samples))
        if options.greedy and (name, GREEDY) not in done:
            yield Request(item, source, 0, 1, whole.seed, limit, greedy=True)
