"""The server's page and the HTML report, in real browsers. With ALL_IN_FIREFOX=1, Firefox runs every test that it can.

All share one server. Vocabularies fix the concepts, so that nothing depends on a model's taste.
"""

import json
import os
import re
from contextlib import ExitStack
from functools import cache
from itertools import combinations
from types import SimpleNamespace

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from keyconcept.cli import main
from tests.browsers import launch, proxied, wait_for
from tests.collection import NOTES, served

HOSTILE = '<img src=x onerror="document.title=1">'
TOKEN = "ключ 鍵"
PHONE = {"width": 360, "height": 720}
MINERALS = [f"{first}{second}ite" for first in ("zor", "quil", "vam", "brex", "tul") for second in "bdklmnp"]
TERMS = ["tide mill", "hash table", "hash function", "hash map", "osmosis", "cell membrane", "tidal power", "interface"]
FILLER = "".join(f"😀 Paragraph {number} is only here to be long. " * 6 + "\n\n" for number in range(60))
DOCUMENTS = NOTES | {
    "long.md": f"# A long walk\n{FILLER}We met a *spotted* wombat, (twice).\n\n{FILLER}Osmosis came up.\n\n{FILLER}",
    # A collection keeps more concepts of a longer text.
    "minerals.txt": " ".join(f"We found {name} there." for name in MINERALS) + f"\n\n{FILLER}",
    "english.md": "# Plugs\nThe interface is the place where the two of them meet, and it should be small.",
    "french.md": "# Prises\nUne interface est le lieu où les deux se rencontrent, et elle doit rester petite.",
    "evil.jsonl": json.dumps({"id": HOSTILE, "title": HOSTILE, "text": f"😀 {HOSTILE} Tidal power is {HOSTILE}."}),
    "logs.jsonl": "\n".join(json.dumps({"id": f"log {n}", "text": f"We saw a tide mill, {n}."}) for n in range(33)),
}
BOOK = {
    "1.md": f"# Keys\n{FILLER}A hash table is a structure that maps keys to values.\n\n{FILLER}Hash tables are fast.",
    "2.vtt": "WEBVTT\n\n00:01.000 --> 00:04.000\nWelcome back to the course.\n\n"
    "00:07.000 --> 00:09.000\nToday we grow a hash table.\n\n"
    "00:12.000 --> 00:19.000\nOsmosis is the movement of water across a membrane.\n",
}
expect.set_options(timeout=30_000)


def go_within(page, fragment):
    """In Firefox, `goto` can wait for a load that a new fragment never causes."""
    page.evaluate("(fragment) => { location.hash = fragment; }", fragment)


def command(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
    assert not stopped.value.code


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    files = {f"notes/{name}": text for name, text in DOCUMENTS.items()} | {f"book/{n}": t for n, t in BOOK.items()}
    for name, text in (files | {"terms.txt": "\n".join(TERMS + MINERALS)}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    terms, db = ("--vocabulary", folder / "terms.txt"), ("--db", folder / "a.db")

    def index():
        command("index", folder / "notes", *db, *terms)

    index()
    for output in (["report.html"], ["glossary.md", "--format", "glossary"]):
        command("extract", folder / "book", *terms, "--vocabulary-only", "-o", folder / output[0], *output[1:])
    command("extract", folder / "book" / "2.vtt", folder / "notes" / "maps.md", *terms, "-o", folder / "short.html")
    with (
        served(*db, *terms, "--token", TOKEN, "--max-request-bytes", 100_000) as address,
        httpx.Client(base_url=f"{address}/api", headers={"authorization": f"Bearer {TOKEN}".encode()}) as api,
    ):
        reports = {"report": (folder / "report.html").as_uri(), "short_report": (folder / "short.html").as_uri()}
        yield SimpleNamespace(address=address, api=api, folder=folder, index=index, **reports)


@pytest.fixture(scope="module")
def browser_named(site):
    with sync_playwright() as playwright, ExitStack() as browsers:
        yield cache(lambda name: browsers.enter_context(launch(playwright, name, downloads_path=site.folder / "saved")))


@pytest.fixture
def open_page(browser_named, site):
    faults, addresses = [], []

    def opened(name="chromium", *, token=TOKEN, **options):
        page = pages.enter_context(browser_named(name).new_page(**options))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        if token:
            page.add_init_script(f"if (location.protocol === 'http:') sessionStorage.token = {json.dumps(token)}")
        return page

    with ExitStack() as pages:
        yield opened
    for decision in reversed(decisions(site)):
        site.api.delete(f"decisions/{decision['id']}")
    assert faults == []
    assert all(address.startswith(("http://127.0.0.1:", "file:", "blob:", "data:")) for address in addresses)


@pytest.fixture(params=["chromium", "firefox"] if os.environ.get("ALL_IN_FIREFOX") else ["chromium"])
def page(request, open_page):
    return open_page(request.param)


@pytest.fixture(params=["chromium", "firefox"])
def page_in_both(request, open_page):
    return open_page(request.param)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def heading(page, text):
    expect(page.locator("h1")).to_have_text(text)


def decisions(site):
    return site.api.get("decisions").json()


def saved(page, site, label):
    """What the button downloads. Firefox announces no download that a script makes, so the folder is watched."""
    folder = site.folder / "saved"
    before = set(folder.glob("*"))

    def finished():
        new = set(folder.glob("*")) - before
        return all(file.suffix not in (".part", ".crdownload") and file.stat().st_size for file in new) and new

    button(page, label).click()
    (file,) = wait_for(finished, lambda seconds: page.wait_for_timeout(1000 * seconds))
    return file.read_text("utf-8")


def drop(page, files):
    page.locator("textarea").wait_for()
    script = """(files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
        dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
    }"""
    page.evaluate(script, files)


def scroll_text_to(page, locator):
    page.wait_for_timeout(100)  # for the last jump to come to rest
    locator.evaluate("(element) => element.scrollIntoView({ block: 'center' })")
    page.wait_for_timeout(400)  # for the place to be remembered


def test_a_wrong_token_is_named_and_any_letters_will_do(open_page, site):
    page = open_page(token=None)
    page.goto(site.address)
    page.get_by_label("This server needs its token").last.fill("пароль")
    page.keyboard.press("Enter")
    page.get_by_label("That token is wrong").last.fill(TOKEN)
    page.keyboard.press("Enter")
    heading(page, "43 documents")


def test_every_dropped_file_has_its_result_or_its_own_error(page, site):
    page.goto(f"{site.address}/#/extract")
    many = "\n".join(json.dumps({"id": f"row {n}", "text": "Osmosis"}) for n in range(60))
    files = {"big.txt": "x" * 100_001, "bad.docx": "no", "odd.md": "---\ntitle: [\n---\nOsmosis", "many.jsonl": many}
    drop(page, files | {"a.html": "<h1>Tides</h1><p>Tidal power"})
    rows = page.locator(".uploads > li")
    expect(rows).to_contain_text(["limit is 100,000", "bad.docx:", "front matter is invalid", "All 60", "Tides"])
    link(page, "All 60 documents").click()
    link(page, "Next").click()
    link(page, "row 59").click()
    expect(page.locator("article mark")).to_have_text("Osmosis")


def test_a_running_extraction_shows_and_its_results_can_be_taken_away(page, site):
    page.goto(f"{site.address}/#/extract")
    text = f"{HOSTILE}\n\nA hash table is a structure that maps keys. Osmosis is the movement of water through skin."
    page.get_by_label("Text").fill(text)
    page.evaluate("""() => {
        const send = fetch, released = new Promise((resolve) => (window.release = resolve));
        window.fetch = (...request) => released.then(() => send(...request));
        navigator.clipboard.writeText = async (text) => (window.copied = text);
    }""")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_label("Extracting pasted 1.txt")).to_be_visible()
    page.evaluate("release()")
    expect(page.locator("article")).to_have_text(text)
    button(page, "Strike out osmosis").click()
    expect(button(page, "Strike out osmosis")).to_have_attribute("aria-pressed", "true")
    button(page, "Copy the list").click()
    assert "hash table" in page.evaluate("copied") and "osmosis" not in page.evaluate("copied")

    page.reload()
    expect(button(page, "Restore osmosis")).to_be_visible()
    glossary = saved(page, site, "Glossary")
    assert "**hash table**" in glossary and "**osmosis**" not in glossary
    assert page.locator("img").count() == 0


def select(page, first, last):
    """From the start of some words in the text to the end of others."""
    script = """([first, last]) => {
        const walker = document.createTreeWalker(document.querySelector(".text"), NodeFilter.SHOW_TEXT);
        const at = (words, past) => {
            while (!walker.currentNode.data?.includes(words)) walker.nextNode();
            return [walker.currentNode, walker.currentNode.data.indexOf(words) + past * words.length];
        };
        walker.currentNode.parentElement.scrollTop = 0;
        const ends = [...at(first, 0), ...at(last, 1)];
        ends[0].parentElement.scrollIntoView();
        getSelection().setBaseAndExtent(...ends);
    }"""
    page.evaluate(script, [first, last])


def test_a_teacher_fixes_a_definition_adds_a_term_and_downloads_the_glossary(page, site):
    page.goto(f"{site.address}/#/extract")
    one = "# Keys\nA hash table is a structure that maps keys to values. Lookups are quick.\n"
    two = "# Cells\nOsmosis is the movement of water across a membrane. Wilting comes later. Leaves droop without it.\n"
    drop(page, {"1.md": one, "2.md": two, "bad.docx": "no"})
    page.get_by_role("link", name="Check and correct").click()
    button(page, "Edit hash table").click()
    page.get_by_role("textbox", name="Definition").fill("An array that a hash function indexes.")
    button(page, "Save").click()
    expect(page.locator(".concepts")).to_contain_text("An array that a hash function indexes.")
    select(page, "omes la", "omes la")
    button(page, "Add “comes later”").click()
    expect(page.locator("li.chosen")).to_contain_text("comes later")
    select(page, "droop", "droop")
    button(page, "Quote for “comes later”").click()
    expect(page.locator("li.chosen")).to_contain_text("Leaves droop without it.")
    glossary, corrections = saved(page, site, "Glossary"), saved(page, site, "Save corrections")
    assert "**hash table**: An array that" in glossary and "**comes later**: Leaves droop without it." in glossary

    button(page, "Glossary").click()
    expect(page.locator("#notice")).to_contain_text("lacks what could not be read of bad.docx")
    button(page, "Clear corrections").click()
    expect(page.locator(".concepts")).not_to_contain_text("An array")
    file = {"name": "mine.yaml", "mimeType": "text/plain", "buffer": f"# Mine\n{corrections}".encode()}
    page.get_by_label("Corrections file").set_input_files(file)
    expect(page.locator(".concepts")).to_contain_text("An array")
    assert saved(page, site, "Save corrections") == f"# Mine\n{corrections}"


def test_pasting_and_editing_lose_no_text_and_no_strike(page, site):
    for text in ("# Cells\nOsmosis moves **water**.", "A hash table maps keys."):
        page.goto(f"{site.address}/#/extract")
        page.get_by_label("Text").fill(text)
        page.keyboard.press("Control+Enter")
        page.locator(".strike").first.wait_for()
    button(page, "Strike out hash table").click()
    link(page, "← All 2 files").click()
    button(page, "Edit pasted 2.txt").click()
    expect(page.get_by_label("Text")).to_have_value("A hash table maps keys.")
    page.get_by_label("Text").fill("A hash table maps keys to osmosis.")
    page.keyboard.press("Control+Enter")
    expect(button(page, "Restore hash table")).to_be_visible()
    link(page, "← All 2 files").click()
    expect(page.locator(".uploads b")).to_have_text(["pasted 1.md", "pasted 2.txt"])
    button(page, "Remove pasted 1.md").dblclick()
    expect(page.locator(".uploads b")).to_have_text(["pasted 2.txt"])


def test_every_list_has_its_total_and_a_way_to_the_rest(page, site):
    for address, first, rest in [
        ("search?q=tide+mill", "1–30 of 33", "31–33 of 33"),
        ("concept?name=tide+mill", "1–14 of 33", "15–28 of 33"),
        ("collection", "1–30 of 43", "31–43 of 43"),
    ]:
        page.goto(f"{site.address}/#/{address}")
        expect(page.locator(".pager")).to_contain_text(first)
        seen = page.locator(".hits .title").all_inner_texts()
        link(page, "Next").click()
        expect(page.locator(".pager")).to_contain_text(rest)
        assert set(seen).isdisjoint(page.locator(".hits .title").all_inner_texts())
    page.get_by_role("link", name=re.compile(r"All \d+ concepts")).click()
    page.get_by_label("Filter concepts").fill("cell membranes")
    page.keyboard.press("Enter")
    expect(page.locator(".chips a").first).to_contain_text("cell membrane")

    page.goto(f"{site.address}/#/document?id=minerals.txt")
    expect(page.locator(".concepts li")).to_have_count(25)
    page.get_by_role("button", name="Show all").click()
    expect(page.locator(".concepts li").nth(25)).to_be_attached()


def test_a_hit_opens_at_its_passage_and_back_and_reload_keep_the_place(page_in_both, site):
    page = page_in_both
    page.goto(f"{site.address}/#/search?q=met+a+spotted")
    link(page, "A long walk").click()
    expect(page.locator("mark.found").first).to_be_in_viewport()
    assert "".join(page.locator("mark.found").all_text_contents()) in "met a *spotted"
    assert "*" not in page.locator(".block", has_text="wombat").inner_text()
    page.go_back()
    expect(page.get_by_label("Search the collection")).to_have_value("met a spotted")

    go_within(page, "#/concept?name=osmosis")
    heading(page, re.compile("osmosis"))
    link(page, "A long walk").click()
    expect(page.locator("mark.current")).to_have_text("Osmosis")
    expect(page.locator("mark.current")).to_be_in_viewport()
    elsewhere = page.locator("article .italic").last
    scroll_text_to(page, elsewhere)
    link(page, "Open osmosis").click()
    heading(page, re.compile("osmosis"))
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.locator("mark.current")).to_have_text("Osmosis")
        expect(elsewhere).to_be_in_viewport()


def test_reviewing_by_keyboard(page_in_both, site):
    page = page_in_both
    page.goto(f"{site.address}/#/document?id=minerals.txt")
    rows = page.locator(".concepts li")
    names = [rows.nth(number).get_attribute("data-name") for number in range(3)]
    page.keyboard.type("jarau")
    expect(page.locator("#notice")).to_contain_text("Undone")
    assert [(each["action"], each["label"]) for each in decisions(site)] == [("accept", names[0]), ("reject", names[1])]
    expect(rows.nth(2).locator(".name")).to_be_focused()
    expect(button(page, f"Reject {names[1]}")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".queue")).to_contain_text("1 of 43 reviewed")
    following = site.api.get("page/progress?id=minerals.txt").json()["next"]
    page.keyboard.press("n")
    heading(page, following["title"] or following["id"])
    go_within(page, f"#/search?q={MINERALS[1]}")
    expect(page.locator(".hits li", has_text="minerals.txt")).to_contain_text("✓ reviewed")


def test_a_double_click_decides_once_and_labels_follow_a_rename(page, site):
    page.goto(f"{site.address}/#/document?id=hashing.md")
    button(page, "Reject hash function").dblclick()
    expect(page.locator(".queue")).to_contain_text("✓ done")
    expect(page.locator("mark.rejected")).to_have_text("hash function")
    expect(button(page, "Reject hash function")).to_be_focused()
    button(page, "Accept hash table").click()
    expect(button(page, "Accept the tag hash-table")).to_have_attribute("aria-pressed", "true")
    link(page, "Open hash table").click()
    button(page, "Rename…").click()
    page.keyboard.type(f"{HOSTILE}\n")
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    expect(button(page, "Rename…")).to_be_focused()
    button(page, "Merge into…").click()
    page.keyboard.type("hash map\n")
    expect(page.locator("h1")).to_contain_text("hash map")
    link(page, "Decisions").click()
    expect(page.locator(".hits li")).to_contain_text(["Merged", "Renamed", "Accepted “hash map”", "Rejected"])
    heading(page, "4 decisions")
    assert page.locator("img").count() == 0


def test_no_row_moves_when_tags_arrive_or_a_verdict_is_given(page, site):
    held = []
    page.route("**/would-write*", lambda route: held.append(route))
    page.goto(f"{site.address}/#/document?id=hashing.md")
    last = page.locator(".concepts li").last
    last.wait_for()
    page.wait_for_timeout(200)  # rows get their true height in the first frames
    last.evaluate("row => row.scrollIntoView({block: 'center'})")  # or the click would scroll
    place = last.bounding_box()
    page.keyboard.type("ja")
    wait_for(lambda: held, lambda seconds: page.wait_for_timeout(1000 * seconds))
    held[0].continue_()
    page.unroute("**/would-write*")
    expect(page.locator(".tags li").first).to_be_visible()
    assert decisions(site) == [] and last.bounding_box() == place
    tags = page.locator(".tags li").count()
    last.locator(".accept").click()
    expect(page.locator(".tags li")).to_have_count(tags + 1)
    assert last.bounding_box() == place


def test_a_decision_that_is_not_saved_says_so_and_can_be_tried_again(page, site):
    page.goto(f"{site.address}/#/document?id=hashing.md")
    page.route("**/api/decisions", lambda route: route.abort(), times=1)
    button(page, "Reject hash function").click()
    expect(page.locator("#notice")).to_contain_text("was not saved")
    expect(button(page, "Reject hash function")).to_have_attribute("aria-pressed", "false")
    button(page, "Try again").click()
    expect(page.locator(".queue")).to_contain_text("✓ done")
    assert [each["concept"] for each in decisions(site)] == ["hash function"]


def test_a_rename_asks_before_it_merges(page, site):
    page.goto(f"{site.address}/#/concept?name=hash+table")
    for answer, count in (("Cancel", 0), ("Merge", 1)):
        button(page, "Rename…").click()
        page.keyboard.type("hash maps\n")
        expect(page.locator("#question")).to_contain_text("“hash map” is already a concept")
        button(page, answer).click()
        expect(page.locator("h1")).to_contain_text("hash map" if count else "hash table")
        assert len(decisions(site)) == count


def test_a_link_finds_its_words_after_an_edit_and_a_move(page, site):
    page.goto(f"{site.address}/#/search?q=wombat")
    address = link(page, "A long walk").get_attribute("href")
    old, new = site.folder / "notes" / "long.md", site.folder / "notes" / "walk.md"
    old.rename(new).write_text(DOCUMENTS["long.md"].replace("walk\n", "walk\nOne more line.\n"), "utf-8")
    try:
        site.index()
        go_within(page, address)
        expect(page.locator("mark.found, mark.current")).to_have_text("wombat")
        assert "id=walk.md" in page.url
    finally:
        new.rename(old).write_text(DOCUMENTS["long.md"], "utf-8")
        site.index()


def test_a_selection_across_markup_is_added_without_its_punctuation(page, site):
    page.goto(f"{site.address}/#/document?id=long.md")
    expect(page.locator("article")).to_be_visible()
    page.evaluate("""() => {
        const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
        const before = (words) => {
            while (!walker.nextNode().data.includes(words));
            return [walker.currentNode, walker.currentNode.data.indexOf(words)];
        };
        getSelection().setBaseAndExtent(...before("otted"), ...before("("));
    }""")
    button(page, "Add “spotted wombat”").click()
    expect(page.locator("mark.current")).to_have_text("spotted* wombat")
    expect(button(page, "Accept spotted wombat")).to_have_attribute("aria-pressed", "true")


def test_suggestions_tell_languages_apart_and_text_stays_text(page, site):
    page.goto(site.address)
    heading(page, "43 documents")
    page.keyboard.type("/interf")
    suggestions = page.locator("#suggestions a")
    expect(suggestions).to_have_count(2)
    is_french = ["interface fr" in text for text in suggestions.all_inner_texts()]
    expect(suggestions.nth(is_french.index(False))).to_contain_text("interface en")
    for key in [*["ArrowDown"] * (is_french.index(True) + 1), "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".hits .title")).to_have_text(["Prises"])
    link(page, "the same word in en").click()
    expect(page.locator(".hits .title")).to_have_text(["Plugs"])

    page.keyboard.type("/tidal power\n")
    link(page, HOSTILE).click()
    expect(page.locator("mark.current")).to_have_text("Tidal power")
    heading(page, HOSTILE)
    assert page.locator("img").count() == 0


def test_indexing_again_is_noticed(page, site):
    page.goto(site.address)
    heading(page, "43 documents")
    (new := site.folder / "notes" / "new.md").write_text("Osmosis again")
    try:
        site.index()
        page.evaluate("dispatchEvent(new Event('focus'))")
        button(page, "Show the changes").click()
        heading(page, "44 documents")
    finally:
        new.unlink()
        site.index()


def test_behind_a_proxy_under_a_path(page, site, tmp_path):
    with proxied(site.address, tmp_path) as proxy:
        page.goto(f"{proxy}/tools/concepts#/extract")
        drop(page, {"big.txt": "x" * 20_000, "a.txt": "Osmosis"})
        expect(page.locator(".uploads > li")).to_contain_text(["413. The upload is too large", "osmosis"])
        assert "osmosis" in saved(page, site, "CSV")

        page.goto(f"{proxy}/host-replaced/#/document?id=cells.md")
        button(page, "Add a concept…").click()
        page.keyboard.type("absent words\n")
        expect(page.locator("#notice")).to_contain_text("is no phrase")
        button(page, "osmosis").click()
        expect(page.locator("#notice")).to_be_empty()
        button(page, "Accept osmosis").click()
        expect(page.locator("#notice")).to_contain_text("Accepted")
        page.wait_for_load_state("networkidle")
    link(page, "Decisions").click()
    expect(page.locator("main")).to_contain_text("The server does not answer")


def test_on_a_phone_by_touch(open_page, site):
    page = open_page(viewport=PHONE, has_touch=True, is_mobile=True)
    for address in (site.report, f"{site.address}/#/document?id=long.md"):
        page.goto(address)
        expect(page.locator(".side")).to_be_in_viewport(ratio=0.99)
        button(page, "osmosis").tap()
        expect(page.locator("mark.current")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    button(page, "Accept osmosis").tap()
    expect(page.locator(".queue")).to_contain_text("1 of 43 reviewed")
    page.get_by_label("Search the collection").fill("cell m")
    page.locator("#suggestions a").first.tap()
    page.locator("svg").get_by_role("button", name="osmosis").tap()
    heading(page, re.compile("osmosis"))


def test_the_map_has_no_overlaps_and_takes_keys(page, site):
    best = site.api.get("document?id=minerals.txt").json()["concepts"][0]["text"]
    page.goto(f"{site.address}/#/concept?name={best}")
    nodes = page.locator("svg g")
    expect(nodes).to_have_count(15)
    for a, b in combinations(nodes.evaluate_all("(all) => all.map((g) => g.getBoundingClientRect().toJSON())"), 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    name = nodes.last.get_attribute("aria-label")
    nodes.last.press("Enter")
    heading(page, f"{name} en")


def test_nothing_serious_keeps_anyone_out_in_light_or_dark(open_page, site):
    page, faults, backgrounds = open_page(), [], {}
    pages = ["document?id=hashing.md&concept=hash+table", "concept?name=osmosis", "search?q=osmosis", "extract"]
    for address in [site.short_report, *(f"{site.address}/#/{each}" for each in pages)]:
        page.goto(address)
        expect(page.locator("main:not([aria-busy]) h1")).to_be_visible()
        if not page.evaluate("'axe' in window"):
            page.evaluate(Axe().axe_script)
        if address.endswith("extract"):
            drop(page, {"bad.docx": "no", "odd.md": "---\ntitle: [\n---\nOsmosis"})
            expect(page.locator(".warning")).to_be_visible()
        for scheme, rules in [("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})]:
            page.emulate_media(color_scheme=scheme)
            backgrounds[scheme] = page.evaluate("getComputedStyle(document.body).backgroundColor")
            found = page.evaluate("(options) => axe.run(options)", {"resultTypes": ["violations"], **rules})[
                "violations"
            ]
            serious = [each for each in found if each["impact"] in ("serious", "critical")]
            faults += [(address, scheme, each["id"], each["nodes"][0]["html"]) for each in serious]
    assert faults == []
    page.locator("#theme").click()
    expect(page.locator("body")).to_have_css("background-color", backgrounds["light"])
    assert backgrounds["light"] != backgrounds["dark"]


def test_the_report_steps_through_every_mention_in_every_file(page_in_both, site):
    page, concept = page_in_both, page_in_both.locator(".concepts")
    page.goto(site.report)
    button(concept, "hash table").click()
    expect(page.locator("mark.current.defining")).to_be_in_viewport()
    button(concept, "hash table").press("Enter")
    expect(page.locator("mark.current")).to_have_text("Hash tables")
    for key in ("ArrowLeft", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    page.get_by_label("Filter concepts").fill("hash tables")
    page.reload()
    expect(page.locator(".stepper")).to_contain_text("hash table · 3 of 3 · 2.vtt · 0:07")
    expect(page.locator("mark.current")).to_be_in_viewport()
    expect(page.locator("li:visible")).to_have_count(1)


def test_a_reload_right_after_a_step_shows_the_mention_and_not_an_earlier_place(page_in_both, site):
    page = page_in_both
    page.goto(site.report)
    button(page.locator(".concepts"), "hash table").click()
    page.wait_for_function("() => history.state?.places")
    # With no timers, the reload always comes before the scrolling is seen to have ended.
    page.evaluate("() => { window.setTimeout = () => 0; }")
    button(page, "Next mention").click()
    button(page, "Next mention").click()
    page.reload()
    expect(page.locator(".stepper")).to_contain_text("3 of 3")
    expect(page.locator("mark.current")).to_be_in_viewport()


def test_the_report_offers_its_list_and_the_commands_glossary(page, site):
    page.goto(site.report)
    whole = (site.folder / "glossary.md").read_text("utf-8")
    assert saved(page, site, "glossary.md") == whole and "**hash table**" in whole
    button(page, "Strike out hash table").click()
    assert saved(page, site, "glossary.md") == re.sub(r"\n\*\*hash table\*\*.*\n", "", whole)
    listed = saved(page, site, "concepts.txt").splitlines()
    assert "osmosis" in listed and "hash table" not in listed


def test_a_mention_inside_another_can_be_chosen(page, site):
    page.goto(f"{site.address}/#/document?id=maps.md&concept=hash+function")
    expect(page.locator("mark.current")).to_have_text("hash function")
    site.api.post("decisions", json={"action": "add", "concept": "hash", "document": "maps.md"}).raise_for_status()
    page.reload()
    page.locator("mark.current mark").click()
    expect(page.locator("mark.chosen")).to_have_text(["Hash", "hash", "hash", "hash"])


def test_a_printed_report_has_no_struck_entry_and_no_button(page, site):
    page.goto(site.short_report)
    button(page, "Strike out hash table").click()
    page.emulate_media(media="print")
    expect(page.locator(".strike:visible")).to_have_count(0)
    assert "hash table" not in page.locator(".concepts .name:visible").all_inner_texts() != []


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    """Two subjects, a link to propose, and two spellings of one concept."""
    folder = tmp_path_factory.mktemp("garden")
    (folder / "notes").mkdir()
    notes = {f"keys {n}.md": f"A hash table has a hash function, {n}. The hash table is quick." for n in range(3)}
    notes |= {f"cells {n}.md": f"Osmosis crosses the cell membrane, {n}. Osmosis is slow." for n in range(3)}
    notes |= {"Hash table.md": "A hash table has a hash function and a colour space.", "paint.md": "A color space."}
    for name, text in notes.items():
        (folder / "notes" / name).write_text(text, "utf-8")
    (folder / "terms.txt").write_text("\n".join([*TERMS, "colour space", "color space"]), "utf-8")
    command("index", folder / "notes", "--db", folder / "a.db", "--vocabulary", folder / "terms.txt")
    with served("--db", folder / "a.db") as address:
        yield address


def test_the_map_of_subjects_leads_to_their_notes_by_keyboard_and_on_a_phone(open_page, garden):
    page = open_page(token=None, viewport=PHONE)
    page.goto(garden)
    subjects = page.locator(".subject-map g")
    expect(subjects).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert not Axe().run(page).violations_count
    subjects.filter(has_text=re.compile("osmosis", re.IGNORECASE)).press("Enter")
    expect(page.locator(".hits cite")).to_have_text([re.compile(r"cells \d")] * 3)


def test_a_likely_synonym_is_merged_with_one_click(open_page, garden):
    page = open_page(token=None)
    page.goto(garden)
    link(page, "Likely synonyms").click()
    page.get_by_role("button", name=re.compile("Merge colou?r space")).click()
    expect(page.locator(".hits cite").first).to_have_text("merged")
    assert httpx.get(f"{garden}/api/concept", params={"name": "color space"}).json()["documents"] == 2


def test_a_link_is_rejected_and_accepted_as_a_tag_is(open_page, garden):
    page = open_page(token=None)
    page.goto(f"{garden}/#/document?id=keys+0.md")
    for label, verdict in (("Reject", "rejected"), ("Accept", "accepted")):
        with page.expect_response("**/decisions"):
            button(page, f"{label} the link from hash table").click()
        expect(page.locator(".links li")).to_have_attribute("data-verdict", verdict)
    page.reload()
    expect(page.locator(".links li")).to_have_attribute("data-verdict", "accepted")
