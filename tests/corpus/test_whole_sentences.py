import pytest

from hardset.corpus.whole_sentences import proven_whole, sentence_flaw
from hardset.text.languages import get_language

# Invented: whole sentences, and lines that pass the gate but are none.
CASES = {
    "en": (
        ["The mill closed in 1920.", "Farmers planted the barley.", "Is the ferry late?", "Tighten the screw by hand."],
        [
            "View of the harbour from the north.",
            "A map published in 1900.",
            "Old maps of the town.",
            "The house where the poet was born.",
            "Was a member of the council.",
            "Reed, T. (1990). The mill is gone.",
        ],
    ),
    "de": (
        ["Die Mühle brannte 1920 ab.", "Drücken Sie den roten Knopf."],
        ["Blick auf den alten Hafen.", "Im Jahr 1920 abgebrannt.", "Berlin: Hafen Verlag, 1990."],
    ),
    "es": (
        ["El molino cerró en 1920.", "Alcanza una gran altura.", "Se encuentra junto al río."],
        [
            "Vista de la plaza mayor.",
            "Casa donde nació el poeta.",
            "Hojas estrechas y de color verde.",
            "Polen muy fino.",
        ],
    ),
    "fr": (["Le moulin ferme en 1920.", "Il n'y a personne."], ["Vue du port en hiver.", "La maison où il est né."]),
    "cs": (["Mlýn vyhořel roku 1920."], ["Pohled na přístav od severu."]),
    "ru": (["Мельница сгорела в 1920 году.", "Тарн — старый город."], ["Вид на порт с севера."]),
    "hi": (["यह पुल बहुत पुराना है।"], ["उत्तर से बंदरगाह का दृश्य।"]),
    "ja": (["この橋は明治時代に建設された。"], ["北から見た港の風景。"]),
    "ko": (["이 다리는 아주 오래되었다."], ["조선 시대의 관직이다."]),
    "zh": (["当地居民以捕鱼为生。", "这座桥是石头建的。"], ["北方港口的冬季景色。"]),
    "is": (
        ["Brúin er mjög gömul.", "Bændur úr dalnum byggðu brúna yfir ána á einu sumri með eigin höndum."],
        ["Útsýni yfir höfnina."],
    ),
}


@pytest.mark.parametrize("code", CASES)
def test_whole_sentences_pass_and_captions_do_not(code):
    whole, flawed = CASES[code]
    assert [text for text in whole + flawed if not sentence_flaw(get_language(code), text)] == whole


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("The harbour in winter.", "no_finite_verb"),
        ("Because the mill was closed.", "subordinate_clause"),
        ("Is a member of the council.", "no_subject"),
        ("The Mill Is Gone, pp. 12–19.", "reference"),
    ],
)
def test_reasons(text, flaw):
    assert sentence_flaw(get_language("en"), text) == flaw


def test_only_plain_wording_proves_a_sentence_whole():
    whole = {
        "The mill was closed in 1920.": [],
        "After the flood, she left for good.": [],
        "In 1920 the miller leased his share.": [],
        "Oakford is a village in Devon.": [(0, 7)],
    }
    doubtful = [
        *CASES["en"][1],
        "Also was a member of the council.",
        "Although the mill was closed in 1920.",
        "A mill that was closed in 1920.",
        "The house he was born in.",
        "An inn called the Red Lion.",
        "In 1920 was elected mayor.",
        "The first mill to have a turbine.",
        "The last will of the miller.",
    ]
    assert proven_whole(get_language("en"), [*whole, *doubtful]) == whole
    assert not proven_whole(get_language("de"), CASES["de"][0])
