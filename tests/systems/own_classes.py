"""A back end and a metric as a user writes them, with nothing but the public API."""

import hardset


class Shouting(hardset.Backend):
    def translate(self, task):
        return task.source.upper()


class Brevity(hardset.SegmentMetric):
    name = "brevity"
    signature = "unit:characters"
    needs_reference = False

    def segment_scores(self, batch):
        return [-len(text) for _, text, _ in batch.segments()]
