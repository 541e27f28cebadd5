"""`hardset evaluate`: from translations to a verdict for each category."""

from hardset.evaluation.analyse import analyse
from hardset.evaluation.load import load
from hardset.evaluation.metric_choice import Metrics
from hardset.evaluation.options import EvaluateOptions
from hardset.evaluation.score import score
from hardset.evaluation.store import check_destination, store
from hardset.exchange.forms import Data
from hardset.options import checking
from hardset.results import Evaluation
from hardset.storage.paths import StrPath
from hardset.suite.storage import Suite


@checking("pair", "output", "options")
def evaluate(
    testset: Suite | Data,
    systems: Data = (),
    *,
    pair: str | None = None,
    references: Data = (),
    metrics: Metrics | None = None,
    scores: Data = (),
    output: StrPath | None = None,
    options: EvaluateOptions | None = None,
) -> Evaluation:
    """Score systems on a test set, overall and by category, and test every pair.

    Args:
        testset: A suite or its folder, a file of sources, a list of strings, or a DataFrame with `source`.
        systems: A dict from each system's name to its run, its file, its list of translations or of lists of samples,
            or its DataFrame. A list of runs and files, each perhaps as `name=path`, serves too, and so does one
            DataFrame with the column `system`, or with a column for each system.
        pair: Source and target, such as `zh-en`. By default it is the suite's or a run's, or a guess from the text.
        references: A file or a list of strings, or several of either.
        metrics: Names, in a list or between commas, or `Metric` objects. The default is BLEU and chrF.
        scores: Segment scores made elsewhere: files, or a dict from a metric's name to its file or DataFrame.
        output: The folder for the tables and the report. Without it, nothing is written.
        options: The settings that most users leave alone.

    Returns:
        The evaluation, with a list of rows for each table.
    """
    inputs = load(testset, systems, pair, references, metrics, scores, options or EvaluateOptions())
    if output:
        check_destination(output, inputs)
    evaluation = analyse(inputs, score(inputs))
    if output:
        store(evaluation, output, inputs.options.overwrite)
    return evaluation
