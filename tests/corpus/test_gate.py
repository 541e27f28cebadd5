import pytest

from hardset.corpus.gate import refusal
from hardset.corpus.marks import GLUE
from hardset.corpus.splitting import sentence_lines
from hardset.text.languages import get_language
from hardset.text.patterns import encoded


def split_sentences(paragraph, language):
    lines = sentence_lines(encoded(paragraph), language).decode().replace(GLUE, "")
    return list(filter(None, lines.split("\n")))


@pytest.mark.parametrize(
    ("code", "text", "reason"),
    [
        ("en", "Early history", "fragment"),
        ("en", "and so the mill was closed.", "fragment"),
        ("en", "The species are as follows:", "fragment"),
        ("en", "The mill [[closed in 1920.", "markup"),
        ("en", "The mill closed in 1920.[3]", "markup"),
        ("en", "The period is formula_3 for small swings.", "markup"),
        ("en", "Tarvenna (; ) is a hill town.", "hole"),
        ("en", "The canal covers a distance of through the marsh and is long.", "hole"),
        ("en", "The town lies at an elevation of above sea level.", "hole"),
        ("en", "The brook runs for before it sinks into the sand.", "hole"),
        ("en", "The brook runs for between 3 and 5 miles.", ""),
        ("en", "The fern has oval leaflets long and broad.", "hole"),
        ("en", "The raft was six metres long and broad in the beam.", ""),
        ("en", "They built a brick tower, tall, which still stands.", "hole"),
        ("zh", "最早的一班是开往的列车。", "hole"),
        ("en", "About of the track lies in the marsh.", "hole"),
        ("en", "It lies about north of the harbour.", "hole"),
        ("en", 'He wrote the book "" in 1902.', "hole"),
        ("en", "The keeper was just tall, but quick.", "hole"),
        ("en", "He left after innings with a sore arm.", "hole"),
        ("en", "Her clerk gave this account:She left at dawn.", "hole"),
        ("en", "The acid HSO attacks the stone.", "hole"),
        ("en", "It weighs 6×10 kg in all.", "hole"),
        ("en", "The market opened in 1992 In May 1993, it closed.", "several_sentences"),
        ("en", "The work cost $ in present terms.", "hole"),
        ("en", 'He wrote "what a fine day! Even the cat agrees."', "several_sentences"),
        ("zh", "环境中的Rn和Rn都很少。", "hole"),
        ("en", "The mill (built in 1820 was closed.", "unbalanced"),
        ("en", "Die Mühle wurde nach dem Krieg nicht wieder aufgebaut.", "wrong_language"),
        ("en", "He fought against Edward I. That war was lost.", "several_sentences"),
        ("en", "It has oak, ash, elm, yew, pine, fir, birch, and lime.", "enumeration"),
        ("en", "Some of the mills in Los Angeles ran for 40 years.", ""),
        ("en", "Dr. Amsel sold maps, e.g. The Coast, to the U.S. Navy.", ""),
        ("zh", "白鹭港（）是一座天然港口。", "hole"),
        ("zh", "该桥全长，共有九孔。", "hole"),
        ("zh", "站台：共有两座岛式站台。", "fragment"),
        ("zh", "The mill closed in 1920.", "wrong_language"),
        ("zh", "この橋は明治時代に建設された。", "wrong_language"),
        ("zh", "境内有松、柏、杉、桦、杨、柳、槐、榆、桑等。", "enumeration"),
        ("zh", "双方在次年签订了条约。", ""),
        ("de", "Im 19. Jahrhundert lebten 40 % der Leute im „Oberdorf“.", ""),
    ],
)
def test_reasons(code, text, reason):
    assert refusal(text, get_language(code), rendered=False) == reason


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("zh", ["该县设立较晚。", "1950年改为市。"]),
        ("zh", ["他说：“快跑！”", "1950年他回到北京（今已改名。）定居。"]),
        ("zh", ["他喊的“快跑！”没人听见。", "Dr. Wu到了。"]),
        ("de", ["Im 19. Jahrhundert spielte der 1. FC nicht.", "Er kam 1920.", "Dann ging er."]),
    ],
)
def test_the_splitters_mistakes_are_mended(code, sentences):
    assert split_sentences(("" if code == "zh" else " ").join(sentences), get_language(code)) == sentences


def test_a_hole_may_start_at_a_sign():
    assert refusal("Иван Петров (— 1920) был русским писателем и поэтом.", get_language("ru"), False) == "hole"
