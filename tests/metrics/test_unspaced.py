"""Word-based metrics on scripts that put no spaces between words. The sentences are model-written."""

import pytest
import sacrebleu

from benchmarks.setting import batch_of
from hardset.metrics.inner import Inner
from hardset.metrics.registry import open_metric
from hardset.text.languages import get_language

# A reference, a particle to add to it, and an unrelated sentence.
SENTENCES = {
    "th": ("วันนี้ฉันจะไปซื้อผลไม้ที่ตลาด", "นะ", "แมวของเขาหลับอยู่บนหลังคา"),
    "km": ("ថ្ងៃនេះខ្ញុំទៅទិញផ្លែឈើនៅផ្សារ", "ណា", "ឆ្មារបស់គាត់កំពុងដេកលើដំបូល"),
    "lo": ("ມື້ນີ້ຂ້ອຍຈະໄປຊື້ໝາກໄມ້ຢູ່ຕະຫຼາດ", "ເດີ", "ແມວຂອງລາວນອນເທິງຫຼັງຄາ"),
    "my": ("ဒီနေ့ကျွန်တော်ဈေးကိုသွားမယ်", "နော်", "သူ့ကြောင်အမိုးပေါ်မှာအိပ်သည်"),
    "bo": ("དེ་རིང་ང་ཁྲོམ་ལ་ཤིང་ཏོག་ཉོ་བར་འགྲོ་གི་ཡིན", "་པ", "ཞི་མི་ཉལ་བསྡད་འདུག"),
    "yue": ("我今日去街市買生果", "喇", "佢隻貓喺屋頂瞓覺"),
}
RELATIVES = {"th-TH": "th", "dz": "bo", "bod_Tibt": "bo", "shn": "my", "mnw": "my", "hak": "yue", "zh-HK": "yue"}
CASES = [(code, *SENTENCES[RELATIVES.get(code, code)]) for code in (*SENTENCES, *RELATIVES)]


@pytest.mark.parametrize("name", ["ter", "bleu", "chrf++", "meteor", "rouge-1", "rouge-2", "rouge-l"])
def test_one_added_particle_costs_less_than_an_unrelated_sentence(name):
    for code, reference, particle, unrelated in CASES:
        metric = open_metric(name, get_language(code))
        scores = metric.segment_score(metric.statistics(batch_of([[reference + particle, unrelated]], [[reference]])))
        close, far = scores if metric.higher_is_better else 100 - scores
        assert close > 70 and far < close - 30, code


def test_inner_sees_that_samples_share_their_words():
    for code, reference, particle, unrelated in CASES:
        inner = Inner(get_language(code), 2)
        close, far = (sum(inner.of_samples([reference, other])) / 2 for other in (reference + particle, unrelated))
        assert close > 90 and far < close - 10, code


@pytest.mark.parametrize("code", ["th", "km", "bo"])
def test_ter_is_sacrebleus_on_characters_and_says_so(code):
    reference, particle, unrelated = SENTENCES[code]
    hypotheses = [reference[9:] + " GPS " + reference[:9] + particle, unrelated]
    metric = open_metric("ter", get_language(code))
    expected = [sacrebleu.sentence_ter(" ".join(text), [" ".join(reference)]).score for text in hypotheses]
    assert metric.segment_score(metric.statistics(batch_of([hypotheses], [[reference]]))) == pytest.approx(expected)
    assert "|tok:char|" in metric.signature


@pytest.mark.parametrize("name", ["ter", "bleu", "meteor", "rouge-l"])
def test_the_script_chooses_the_tokeniser_and_the_region_changes_nothing(name):
    def signature(code):
        return open_metric(name, get_language(code)).signature

    for variety, language in [("pt-BR", "pt"), ("en-GB", "en"), ("ja-JP", "ja"), ("ko-KR", "ko"), ("th-Latn", "sw")]:
        assert signature(variety) == signature(language)
