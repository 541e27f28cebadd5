from pathlib import Path

import pytest

from hardset.exchange.adopt import adopt
from hardset.exchange.import_references import import_references
from tests.exchange.parties import references, suite_of

# Invented, model-written files.
FILES = Path(__file__).with_name("cat")
SOURCE, TARGET = "The old bridge crosses the river.", "Die alte Brücke überquert den Fluss."
FERRY = "A ferry runs in summer.", "Im Sommer fährt eine Fähre."
NAMESPACES = 'xmlns:mq="MQXliff" xmlns:ctr="urn:oasis:names:tc:xliff:changetracking:2.0" xmlns:mtc="matches"'


def sides(source=SOURCE, target=TARGET):
    return f"<source>{source}</source><target>{target}</target>"


def xliff1(content, others=""):
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {NAMESPACES}>'
        f'<file source-language="en-US" target-language="de-DE"><body><trans-unit id="a">{content}</trans-unit>'
        f'{others}<trans-unit id="b">{sides(*FERRY)}</trans-unit></body></file></xliff>'
    )


def xliff2(content, others=""):
    return (
        f'<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" {NAMESPACES} srcLang="en" trgLang="de">'
        f'<file id="f"><unit id="a">{content}</unit>{others}'
        f'<unit id="b"><segment>{sides(*FERRY)}</segment></unit></file></xliff>'
    )


def tmx(source, target):
    units = "".join(
        f'<tu><tuv xml:lang="en"><seg>{english}</seg></tuv><tuv xml:lang="de"><seg>{german}</seg></tuv></tu>'
        for english, german in [(source, target), ("<ph>{1}</ph>", "<ph>{1}</ph>"), FERRY]
    )
    return f'<tmx version="1.4"><body>{units}</body></tmx>'


def segments(*texts):
    return " ".join(f'<mrk mtype="seg" mid="{number}">{text}</mrk>' for number, text in enumerate(texts))


def segmented(sources, targets):
    return xliff1(f"{sides(target=segments(*targets))}<seg-source>{segments(*sources)}</seg-source>")


@pytest.fixture
def imported(tmp_path, write):
    def imported(content, source=SOURCE):
        suite = suite_of(tmp_path, [("word", source), ("word", FERRY[0])], "en-de")
        done = import_references(suite, write("back.xml", content))
        first, second = references(done.suite.path)
        assert second == [FERRY[1]]
        return first

    return imported


@pytest.mark.parametrize("name", ["bpt-both.tmx", "italic.mqxliff", "structure.sdlxliff", "tracked.sdlxliff"])
def test_files_as_tools_save_them(name, tmp_path, run):
    suite = adopt(FILES / "sources.tsv", pair="en-de", output=tmp_path / "v1", name="trial", licence="CC0").path
    done = run("import", suite, "--references", FILES / name)
    assert done.returncode == 0, done.stderr
    assert references(tmp_path / "v2") == [[TARGET], ["Der Hafen wurde nach dem Sturm neu gebaut."], [FERRY[1]]]


CODES = [
    ' <bpt id="1">&lt;a title="<sub>a <ph>{1}</ph> note</sub>"&gt;</bpt>%s<ept id="1">&lt;/a&gt;</ept> ',
    ' <it pos="begin">{\\b </it>%s<ut>}</ut> ',
    ' <ph id="1">&lt;img/&gt;</ph> %s<ph id="2">{\\footnote <sub>A footnote.</sub>}</ph> ',
    '<ph id="1">&lt;br/&gt;</ph>%s<ph id="2">&lt;mq:ch val="&#9;" /&gt;</ph>',
    '<ph type="lb">{1}</ph><hi>%s</hi> ',
]
XLIFF_MARKS = [
    '<x id="1" ctype="lb"/><g id="2"><bx id="3"/>%s<ex id="4"/></g><x id="5" equiv-text=" "/>',
    ' <mrk mtype="x-sdl-deleted"><g id="1">very</g> new</mrk> <mrk mtype="x-sdl-added">%s</mrk> ',
    ' <mrk mtype="x-sdl-added">%s<mrk mtype="x-sdl-deleted">st</mrk></mrk> ',
    ' <mrk mtype="x-sdl-feedback-deleted">new</mrk><mrk mtype="x-sdl-feedback-added">%s</mrk> ',
    ' <mrk mtype="x-mq-tc" mq:tctype="del">new</mrk><mrk mtype="x-mq-tc" mq:tctype="ins">%s</mrk> ',
    ' <mrk mtype="x-sdl-comment"><mrk mtype="x-model">%s</mrk></mrk> ',
]
XLIFF2_MARKS = [
    ' <sc id="1"/><pc id="2">%s</pc><ec startRef="1"/><ph id="3" type="fmt" subType="xlf:lb"/>',
    '<cp hex="000B"/><mrk id="1" type="term">%s</mrk><cp hex="0001"/> ',
    ' <mrk id="1" type="tool:deleted">new</mrk><mrk id="2" type="tool:inserted">%s</mrk> ',
    ' <sm id="1" type="tool:del"/>very <pc id="2">new<em startRef="1"/>%s</pc> ',
]


def marked(markup):
    return SOURCE.replace(" old ", markup % "old"), TARGET.replace(" alte ", markup % "alte")


@pytest.mark.parametrize(
    "content",
    [
        *(tmx(*marked(markup)) for markup in CODES),
        *(xliff1(sides(*marked(markup))) for markup in CODES + XLIFF_MARKS),
        *(xliff2(f"<segment>{sides(*marked(markup))}</segment>") for markup in XLIFF2_MARKS),
    ],
    ids=lambda content: content[1:4],
)
def test_codes_and_deletions_are_no_text(imported, content):
    assert imported(content) == [TARGET]


@pytest.mark.parametrize(
    "content",
    [
        xliff1(f"<alt-trans>{sides('Another.', 'Eine andere.')}</alt-trans>{sides()}"),
        xliff1(f"{sides()}<mq:historical-unit>{sides(target='Ein Entwurf.')}</mq:historical-unit>"),
        xliff1(sides(), '<trans-unit id="c"><source> <ph id="1">{}</ph></source><target/></trans-unit>'),
        xliff1(sides(), '<group translate="no"><trans-unit id="c"><source>Page 1</source></trans-unit></group>'),
        xliff1(sides()).replace('id="a"', 'id="a" translate="no"'),
        xliff1(
            sides(*marked(' <x id="%s" xid="lockTU_1"/> ')[:1], TARGET),
            '<trans-unit id="lockTU_1" translate="no"><source>old</source></trans-unit>',
        ),
        segmented([SOURCE, '<x id="1"/>'], [TARGET, ""]),
        xliff2(
            '<ctr:changeTrack><ctr:revisions appliesTo="target"><ctr:revision><ctr:item property="content">Ein Entwurf.'
            "</ctr:item></ctr:revision></ctr:revisions></ctr:changeTrack>"
            f"<mtc:matches><mtc:match>{sides(target='Ein Treffer.')}</mtc:match></mtc:matches>"
            f'<segment>{sides()}</segment><segment><source><ph id="1"/></source></segment>',
            '<unit id="c" translate="no"><segment><source><ph id="1"/></source></segment></unit>',
        ),
    ],
    ids=["suggestion", "history", "codes", "group", "locked", "locked-words", "empty-segment", "modules"],
)
def test_what_surrounds_the_translation_is_passed_over(imported, content):
    assert imported(content) == [TARGET]


@pytest.mark.parametrize(
    "content",
    [
        xliff1(sides(target=f'<mrk mtype="x-sdl-deleted">{TARGET}</mrk>')),
        xliff1(sides(target='<bpt id="1">{}</bpt><ept id="1">{}</ept>')),
        segmented(["The old bridge", "crosses the river."], ["Die alte Brücke"]),
        segmented(["The old bridge", "crosses the river."], ["Die alte Brücke", '<mrk mtype="x-sdl-deleted">x</mrk>']),
    ],
    ids=["deleted", "codes", "absent-segment", "deleted-segment"],
)
def test_an_unfinished_unit_gives_no_reference(imported, content):
    assert imported(content) == []


@pytest.mark.parametrize("file", [tmx, lambda *texts: xliff1(sides(*texts))])
def test_markup_that_the_item_spells_out_stays(imported, file):
    source, target = marked(' <bpt id="1">&lt;b&gt;</bpt>%s<ept id="1">&lt;/b&gt;</ept> ')
    found = imported(file(source, target + "<ph>{}</ph>"), SOURCE.replace("old", "<b>old</b>"))
    assert found == [TARGET.replace("alte", "<b>alte</b>")]
