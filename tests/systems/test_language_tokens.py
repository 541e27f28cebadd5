"""Each family's real list of codes, and the token that a user's code reaches in it."""

import pytest
import transformers
from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES as M2M
from transformers.models.mbart50.tokenization_mbart50 import FAIRSEQ_LANGUAGE_CODES as MBART
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as NLLB

from hardset import HardsetError
from hardset.systems.language_tokens import steer, token_for
from hardset.text.languages import get_language, get_pair

CODES = {
    "nllb": NLLB,
    "m2m": M2M["m2m100"],
    # Of MADLAD-400's tokens and of several Marian models', those that could be taken for one another.
    "madlad": "CA NL RU Latn translate ca nl nds nds_NL ru ru_Latn en en_xx_simple fr fr_CA zh zh_Hant zh_Latn ar arz "
    "ary fa prs no nn sr sh hi hi_Latn ms ms_Arab ms_Arab_BN id az az_RU fil ku ckb ff ffm fuv qu quy".split(),
    "marian": "cmn cmn_Hans cmn_Hant yue_Hans yue_Hant por pob ara arz pes pes_Latn nob nno srp_Cyrl srp_Latn zsm_Latn "
    "ind es es_AR es_ES es_MX fr fr_CA fr_FR".split(),
}
USUAL = {
    "nllb": "fa:pes_Arab fa-AF:prs_Arab ar:arb_Arab ar-EG:arz_Arab ar-MA:ary_Arab ar-AE:arb_Arab sw:swh_Latn "
    "sw-KE:swh_Latn ms:zsm_Latn lv:lvs_Latn no:nob_Latn az:azj_Latn sq:als_Latn ne:npi_Deva mn:khk_Cyrl mg:plt_Latn "
    "om:gaz_Latn or:ory_Orya ps:pbt_Arab qu:quy_Latn ff:fuv_Latn uz:uzn_Latn yi:ydd_Hebr ku:kmr_Latn ay:ayr_Latn "
    "kr:knc_Latn din:dik_Latn ks:kas_Arab ekk:est_Latn tl:tgl_Latn ko:kor_Hang zh-HK:zho_Hant pt-BR:por_Latn",
    "m2m": "nb:no nso:ns fil:tl zh-CN:zh pes:fa arb_Arab:ar ar-EG:ar de-CH:de sr-Cyrl:sr",
    "madlad": "ca:ca nl:nl ru:ru en-GB:en fr:fr fr-CA:fr_CA fr-CH:fr zh:zh zh-TW:zh_Hant ar:ar ar-EG:arz fa:fa prs:prs "
    "nb:no sr:sr sr-Latn:sh hi:hi hi-Latn:hi_Latn ms:ms az:az tl:fil ku:ku ff:ff qu:qu",
    "marian": "zh:cmn_Hans zh-TW:cmn_Hant yue:yue_Hant pt:por pt-PT:por pt-BR:pob ar:ara fa:pes no:nob sr:srp_Cyrl "
    "sr-Latn:srp_Latn ms:zsm_Latn id:ind es:es es-MX:es_MX fr-CA:fr_CA",
}


def token(family, code):
    return token_for(get_language(code), {code: code for code in CODES[family]}, family)


@pytest.mark.parametrize("family", USUAL)
def test_usual_codes_reach_the_right_token(family):
    expected = dict(entry.split(":") for entry in USUAL[family].split())
    assert {code: token(family, code) for code in expected} == expected


def test_every_language_of_nllb_is_reached_with_and_without_its_script():
    assert [token("nllb", code) for code in NLLB] == NLLB
    for code in NLLB:
        assert token("nllb", code[:3]).startswith(code[:3])
        if (short := get_language(code).base) != "fa":  # Dari is fa-AF
            assert token("nllb", short).startswith(code[:3])


def test_every_language_of_m2m_is_reached():
    assert [token("m2m", code.replace("ns", "nso")) for code in CODES["m2m"]] == CODES["m2m"]


def test_every_language_of_mbart_is_reached_whatever_the_region():
    tokenizer = transformers.MBart50Tokenizer(vocab=[(piece, -1.0) for piece in ("<s>", "<pad>", "</s>", "<unk>")])
    expected = {code[:2]: code for code in MBART if code != "en_XX"} | {"de-CH": "de_DE", "sw-TZ": "sw_KE"}
    for code, wanted in expected.items():
        steering = steer(tokenizer, transformers.MBartConfig(), get_pair(f"en-GB-{code}"), "mbart")
        assert (tokenizer.src_lang, tokenizer.convert_ids_to_tokens(steering.decoder_prefix[-1])) == ("en_XX", wanted)


@pytest.mark.parametrize(
    ("family", "code"),
    [("nllb", "sr-Latn"), ("nllb", "hi-Latn"), ("m2m", "zh-Hant"), ("m2m", "yue"), ("m2m", "arz"), ("m2m", "nn")],
)
def test_a_neighbour_never_stands_in(family, code):
    with pytest.raises(HardsetError, match="no token for"):
        token(family, code)
