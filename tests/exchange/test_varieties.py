"""Scripts, regions and macrolanguages on the way out to WMT and back."""

import pytest
from lxml import etree

from hardset import HardsetError
from hardset.exchange.import_outputs import ImportOptions, import_outputs
from tests.exchange.parties import SOURCES, exported, records, write_records


@pytest.mark.parametrize(
    ("target", "code", "name"),
    [
        ("sr-Latn", "srp_Latn", "Serbian (Latin script)"),
        ("sr", "srp_Cyrl", "Serbian"),
        ("pt-BR", "por_Latn_BR", "Portuguese (Brazil)"),
        ("zh-TW", "zho_Hant", "Traditional Chinese"),
    ],
)
def test_an_export_names_the_variety(suite, target, code, name):
    row = records(exported(suite, "wmt-jsonl", "sent.jsonl", pair=f"en-{target}"))[0]
    assert row["tgt_lang"] == code and f"into {name}. " in row["instruction"]


def as_jsonl(suite, codes):
    sent = records(exported(suite, "wmt-jsonl", "sent.jsonl"))
    rows = [row | {"tgt_lang": code, "hypothesis": code} for code in codes for row in sent]
    write_records(suite.parent / "A.jsonl", rows)
    return suite.parent / "A.jsonl"


def as_xml(suite, codes):
    tree = etree.parse(path := exported(suite, "wmt-xml", "all.xml"))
    for document in tree.getroot():
        for code in codes:
            etree.SubElement(etree.SubElement(document, "hyp", system="A", lang=code), "seg", id="1").text = code
    tree.write(path)
    return path


def as_folder(suite, codes):
    root = suite.parent / "txt-ts"
    for code in codes:
        files = {f"sources/en-{code}.txt": SOURCES, f"system-outputs/en-{code}/A.txt": [code] * len(SOURCES)}
        for name, lines in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text("\n".join(lines) + "\n")
    return root


def imported(suite, path, target):
    [system] = import_outputs(suite, path, suite.parent / "systems", options=ImportOptions(pair=f"en-{target}"))
    return {row["samples"][0] for row in records(system.path)}


@pytest.mark.parametrize("deliver", [as_jsonl, as_xml, as_folder])
class TestSeveralLanguagesInOneDelivery:
    @pytest.mark.parametrize(
        ("target", "codes", "taken"),
        [
            ("et", "vro_Latn ekk_Latn", "ekk_Latn"),
            ("ar-EG", "arb_Arab arz_Arab ary_Arab", "arz_Arab"),
            ("ar", "arz_Arab arb_Arab", "arb_Arab"),
            ("sr-Latn", "sr_Cyrl_RS sr_Latn_RS", "sr_Latn_RS"),
            ("sr", "srp_Latn srp_Cyrl", "srp_Cyrl"),
            ("pt-PT", "pt_BR pt pt_PT", "pt_PT"),
            ("pt", "pt_BR pt", "pt"),
            ("de", "de_DE nl_NL", "de_DE"),
        ],
    )
    def test_one_variety_is_taken(self, suite, deliver, target, codes, taken):
        assert imported(suite, deliver(suite, codes.split()), target) == {taken}

    def test_equal_varieties_are_a_question(self, suite, deliver):
        with pytest.raises(HardsetError, match="--pair en-pt-BR or --pair en-pt-PT"):
            imported(suite, deliver(suite, ["pt_BR", "pt_PT"]), "pt")

    def test_another_script_is_refused(self, suite, deliver):
        with pytest.raises(HardsetError, match="srp_Cyrl"):
            imported(suite, deliver(suite, ["srp_Cyrl"]), "sr-Latn")
