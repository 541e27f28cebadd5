import pytest
from hypothesis import given, settings, strategies as st

from hardset.checks.rules import RuleChecker, RuleOutcome, failed_rules
from hardset.text.languages import get_pair


def fault(pair, source, output):
    return failed_rules(source, output, get_pair(pair)).get("changed_numbers")


def swapped(pair):
    return "-".join(reversed(pair.split("-")))


# Each has a source, a right translation and a wrong one.
FORMS = [
    ("en-de", "It cost 1,500.5 euros.", "Es kostete 1.500,5 Euro.", "Es kostete 15.005 Euro."),
    ("en-de", "It is 1,500 km.", "Es sind 1500 km.", "Es sind 1,5 km."),
    ("en-de", "It is 1.5 km.", "Es sind 1,50 km.", "Es sind 1.500 km."),
    ("en-fr", "It is 1,500 km.", "Il y a 1\u202f500 km.", "Il y a 15 000 km."),
    ("en-de", "It is 12,500.", "Es sind 12'500.", "Es sind 1'250."),
    ("en-hi", "It is 1,250,000.", "यह 12,50,000 है।", "यह 1,25,000 है।"),
    ("en-hi", "It is 2 million.", "यह २० लाख है।", "यह २ लाख है।"),
    ("en-ar", "It is 1,234.5.", "إنه ١٬٢٣٤٫٥.", "إنه ١٢٣٫٤٥."),
    ("en-zh", "30,000 came.", "来了3万人。", "来了30万人。"),
    ("en-zh", "30,000 came.", "来了三万人。", "来了三千人。"),
    ("en-zh", "35,000 came.", "来了三万五。", "来了三万六。"),
    ("en-zh", "105 came.", "来了一百零五人。", "来了一百一十五人。"),
    ("en-zh", "2 million came.", "来了200万人。", "来了2万人。"),
    ("en-zh", "It is 2 to 3 million.", "有200万至300万。", "有200万至3000万。"),
    ("en-ja", "It is 142 million.", "1億 4,200万です。", "14億 2,000万です。"),
    ("en-ko", "It is 120 million.", "1억 2천만입니다.", "12억입니다."),
    ("en-de", "It is 4.5 billion.", "Es sind 4,5 Mrd.", "Es sind 4,5 Billionen."),
    ("en-de", "It raised $5m.", "Es kamen 5 Millionen Dollar.", "Es kamen 50 Millionen Dollar."),
    ("en-es", "It is 5 billion.", "Son 5 mil millones.", "Son 5 millones."),
    ("en-ru", "It is 2.5 million.", "Это 2,5 млн.", "Это 25 млн."),
    ("en-de", "He has 3 sons.", "Er hat drei Söhne.", "Er hat vier Söhne."),
    ("en-de", "He has three sons.", "Er hat 3 Söhne.", "Er hat 10 Söhne."),
    ("en-de", "He has three sons.", "Er hat drei Söhne.", "Er hat vier Söhne."),
    ("en-de", "It has 250 rooms.", "Es hat zweihundertfünfzig Zimmer.", "Es hat zweihundertfünf Zimmer."),
    ("en-de", "A 3-year plan.", "Ein dreijähriger Plan.", "Ein 10-jähriger Plan."),
    ("de-en", "Es sind 121.", "It is one hundred and twenty-one.", "It is one hundred and twenty."),
    ("en-fr", "It has 97 rooms.", "Il a quatre-vingt-dix-sept pièces.", "Il a 87 pièces."),
    ("en-ru", "With 3 sons.", "С тремя сыновьями.", "С 4 сыновьями."),
    ("en-de", "She came 3rd.", "Sie wurde Dritte.", "Sie wurde 4."),
    ("en-zh", "It rose 25%.", "上涨了百分之二十五。", "上涨了百分之五十二。"),
    ("en-zh", "Get 20% off.", "打8折。", "打7折。"),
    ("en-zh", "Get 15% off.", "打八五折。", "打7.5折。"),
    ("en-zh", "About 30% agree.", "约3成同意。", "约4成同意。"),
    ("en-zh", "On 3 May 2001.", "２００１年５月３日。", "2001年6月3日。"),
    ("en-zh", "In 2019.", "在二〇一九年。", "在2018年。"),
    ("en-de", "On May 3, 2001.", "Am 03.05.2001.", "Am 04.05.2001."),
    ("en-de", "On 3 May.", "Am 3. Mai.", "Am 3. Juni."),
    ("en-zh", "In the 1990s.", "在20世纪90年代。", "在20世纪80年代。"),
    ("en-de", "In the 1990s.", "In den 90er Jahren.", "In den 80er Jahren."),
    ("en-fr", "In the 19th century.", "Au XIXe siècle.", "Au 18e siècle."),
    ("en-zh", "In the 1800s.", "在19世纪。", "在17世纪。"),
    ("en-de", "In 2019-20.", "2019/2020.", "2019/2021."),
    ("en-de", "At 3 p.m.", "Um 15 Uhr.", "Um 16 Uhr."),
    ("en-de", "At 3 a.m.", "Um 3 Uhr.", "Um 15 Uhr."),
    ("en-de", "At 3:40 pm.", "Um 15.40 Uhr.", "Um 15.47 Uhr."),
    ("en-de", "At 2:30.", "Um halb drei.", "Um 4:30."),
    ("en-fr", "At 3:20 pm.", "À 15h20.", "À 15h27."),
    ("en-zh", "At 15:00.", "下午3点。", "下午4点。"),
    ("en-de", "It is 20 miles.", "Es sind 32 km.", "Es sind 320 km."),
    ("en-zh", "For two decades.", "20年来。", "27年来。"),
]


@pytest.mark.parametrize(("pair", "source", "right", "wrong"), FORMS)
def test_a_number_survives_its_local_form(pair, source, right, wrong):
    assert fault(pair, source, right) is None
    assert fault(swapped(pair), right, source) is None
    assert fault(pair, source, wrong)


@pytest.mark.parametrize(
    ("pair", "source", "output", "detail"),
    [
        ("en-zh", "Built in 1874.", "很久以前建成。", "1874 lost"),
        ("en-de", "He has 3 sons.", "Er hat Söhne.", "3 lost"),
        ("en-de", "He has 3 sons and 3 dogs.", "Er hat 3 Söhne und 10 Hunde.", "3 became 10"),
        ("en-de", "Up 36,000 m.", "Auf 36,000 m.", "36,000 m (36000 in English) became 36,000 m (36 in German)"),
        ("de-en", "Auf 1.250 m.", "Up 1.250 m.", "1.250 m (1250 in German) became 1.250 m (1.25 in English)"),
        (
            "en-de",
            "It is 1 billion.",
            "Es ist 1 Billion.",
            "1 billion (1000000000 in English) became 1 Billion (1000000000000 in German)",
        ),
        ("de-en", "Komm um 3 p.m.", "Come at 3 a.m.", "3 (p.m.) became 3 (a.m.)"),
        ("en-de", "See 1.2.3 m.", "Siehe 1.2.3 m.", None),
        ("en-zh", "Ask PERSON7.", "问PERSON。", "7 lost"),
        ("en-zh", "It emits CO2.", "它排放温室气体。", None),
        ("en-zh", "COVID-19 spreads.", "COVID在传播。", None),
        ("zh-en", "第二天6点。", "The next day at 6:00.", None),
        ("zh-en", "用了1天。", "It took a day.", None),
        ("en-de", "It is 300 km (190 miles) away.", "Es ist 300 km entfernt.", None),
        ("en-de", "See https://a.org/12 and %1$s.", "Siehe dort.", None),
    ],
)
def test_the_detail_says_what_is_lost(pair, source, output, detail):
    assert fault(pair, source, output) == detail


def test_words_that_we_do_not_know_raise_no_alarm():
    assert fault("en-ha", "He has 3 sons.", "Yana da 'ya'ya uku.") is None
    assert fault("ha-en", "Yana da 'ya'ya uku a 2001.", "He had 3 sons in 2001.") is None
    assert fault("en-ha", "It is 2.45 million.", "Miliyan 2.45 ne.") is None
    assert fault("ha-en", "Miliyan 2.45 ne.", "It is 2,450,000.") is None
    assert fault("en-cs", "With 2 sons.", "Se dvěma syny.") is None
    assert fault("en-ha", "He has 3 sons.", "Yana da 'ya'ya 10.") == "3 became 10"
    assert fault("en-ha", "Built in 1874.", "An gina shi.") == "1874 lost"


@pytest.mark.parametrize("unit", ["一", "1", "1,", "万亿"])
def test_a_loop_of_numerals_is_read(unit):
    assert fault("en-zh", "It is 73.", unit * 5000).startswith("73 ")


def test_only_a_source_with_numbers_has_a_passing_row():
    checker = RuleChecker(get_pair("en-de"))
    assert checker.check("It is 12.", ["Es ist 12."]) == [(RuleOutcome("changed_numbers", True, "12"),)]
    assert checker.check("It is late.", ["Es ist spät."]) == [()]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(2, 10**12))
def test_any_whole_number_is_kept_and_ten_times_it_is_not(value):
    def german(number):
        return f"Es sind {number:,} Stück".replace(",", ".")

    assert fault("en-de", f"There are {value:,} pieces", german(value)) is None
    assert fault("en-de", f"There are {value:,} pieces", german(10 * value))
