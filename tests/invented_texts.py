"""Invented prose that says the same in English, Chinese and German, and a small Wikipedia made of it."""

import random

from tests.corpus.dumps import HEADER, page

CODES = ("en", "zh", "de")
PEOPLE = """the old fisherman|那位老渔民|der alte Fischer; a young teacher|一名年轻的教师|eine junge Lehrerin;
    the new mayor|新任市长|der neue Bürgermeister; a rich merchant|一个富有的商人|ein reicher Kaufmann;
    the local doctor|当地的医生|der örtliche Arzt; her eldest son|她的大儿子|ihr ältester Sohn;
    a foreign engineer|一位外国工程师|ein fremder Ingenieur; the village council|村委会|der Gemeinderat"""
DEEDS = """bought|购买了|kaufte; sold|出售了|verkaufte; repaired|修理了|reparierte; painted|画了|malte;
    found|发现了|fand; built|建造了|baute; examined|检查了|prüfte; described|介绍了|beschrieb"""
THINGS = """a wooden boat|一条木船|ein hölzernes Boot; the stone bridge|那座石桥|die steinerne Brücke;
    two small houses|两栋小房子|zwei kleine Häuser; a large clock|一座大钟|eine große Uhr;
    the first school|第一所学校|die erste Schule; several machines|几台机器|mehrere Maschinen;
    an empty warehouse|一间空仓库|ein leeres Lager; the red tower|红色的塔楼|den roten Turm"""
CIRCUMSTANCES = """after the war|战争结束后|nach dem Krieg; near the river|在河边|nahe dem Fluss;
    with the help of friends|在朋友的帮助下|mit der Hilfe von Freunden; in winter|在冬天|im Winter;
    despite the heavy rain|冒着大雨|trotz des starken Regens; for the first time|首次|zum ersten Mal;
    at the request of the government|应政府的要求|auf Wunsch der Regierung; again|再次|erneut"""
ORDER = {
    "en": "In {year}, {person} {deed} {thing} {circumstances}.",
    "zh": "{year}年，{person}{circumstances}{deed}{thing}。",
    "de": "Im Jahr {year} {deed} {person} {circumstances} {thing}.",
}
HARD = {
    "zh": {
        "word": ["村里的人都知道这个孩子是一个遗腹子。", "他的举止十分端方。", "他的父亲是一名仵作。"],
        "grammar": [
            "这座小城被北方草原上的游牧部落占领。",
            "这种做法逐渐为当地居民所接受。",
            "村民们把去年秋天生产的粮食送到了城里。",
        ],
        "entropy": [
            "老师在课上介绍了一个[[环 (代数)|环]]。",
            "政府的科学家在这个分子里发现了一个[[环 (化学)|环]]。",
            "这位工人用铁制造了一个[[环 (工具)|环]]。",
        ],
    },
    "de": {
        "word": [
            "Die Arbeiter holen das Öl im Winter aus der Kaverne.",
            "Die Kinder aßen am Abend eine eiweißhaltige Suppe.",
            "Der Arzt erzählte seinen Kindern eine hanebüchene Lüge.",
        ],
        "grammar": [
            "Die von den Mönchen im Mittelalter gebaute Mühle steht noch.",
            "Je tiefer der Brunnen ist, desto kälter ist das Wasser.",
            "Ist der Bach gefroren, so steht die Mühle still.",
        ],
        "entropy": [
            "Der Müller sitzt am Abend auf der [[Bank (Möbel)|Bank]].",
            "Die Tür hat ein neues [[Schloss (Technik)|Schloss]] bekommen.",
            "Die Schraube braucht eine neue [[Mutter (Technik)|Mutter]].",
        ],
    },
}
"""Sentences that are hard for one reason each, as wikitext."""


def sentences(code, count):
    """The nth sentence means the same in each language."""
    chance, found = random.Random(1), []

    def some(phrases, count=1):
        chosen = chance.sample(phrases.split(";"), count)
        return ("" if code == "zh" else " ").join(phrase.strip().split("|")[CODES.index(code)] for phrase in chosen)

    for _ in range(count):
        parts = {"person": some(PEOPLE), "deed": some(DEEDS), "thing": some(THINGS)}
        circumstances = some(CIRCUMSTANCES, chance.choice([1, 1, 2, 3, 6]))
        found.append(ORDER[code].format(year=chance.randrange(1800, 2000), circumstances=circumstances, **parts))
    return found


def wikipedia(code):
    """A dump with an article for each of the `HARD` sentences, which stands among plain ones."""
    hard = [text for texts in HARD[code].values() for text in texts]
    plain = sentences(code, 20 * len(hard))
    pages = (page(f"A{at}", "\n\n".join([*plain[at :: len(hard)], text])) for at, text in enumerate(hard))
    return f"{HEADER.replace('//en.', f'//{code}.')}{''.join(pages)}</mediawiki>\n".encode()
