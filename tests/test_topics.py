"""Which tags a folder's notes get. The notes are made of model-written words for each topic."""

import gzip
import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import recipes.search
import recipes.tags
from keyconcept import Collection, Document, Extractor, tagging
from keyconcept.collection import relevance
from keyconcept.corpus.notes import note_fields, titled
from keyconcept.corpus.similarity import TermRows
from keyconcept.corpus.tags import folder, vectorized
from keyconcept.corpus.tags.blend import bundled_weights
from keyconcept.corpus.tags.choosing import TagOptions, choose_tags
from tests.tiny_encoder import save_encoder, untrained_model

TOPICS = {
    "Home Cooking": "garlic, onion, olive oil, frying pan, tomato sauce, pasta, parsley, soup, butter, oven",
    "science/space": "telescope, galaxy, comet, orbit, nebula, planet, black hole, eclipse, asteroid, solar wind",
    "money": "mortgage, pension, interest rate, inflation, dividend, income tax, budget, loan, bond, insurance",
}
SENTENCES = ["I read about the {} and the {}.", "A {} depends on the {}.", "Check the {} before the {}."]
TEMPLATE = "\n\n## Action items\n\nSee the weekly retrospective. The weekly retrospective has action items.\n"


def text_about(topic, seed):
    choose, words = random.Random(f"{topic}{seed}"), TOPICS[topic].split(", ")
    subject = words[seed % 3]
    sentences = (choose.choice(SENTENCES).format(subject, choose.choice(words[3:])) for _ in range(4))
    return f"# {subject.capitalize()} {seed}\n{' '.join(sentences)}{TEMPLATE}"


def write_folder(write, tagged):
    """Twelve notes on each topic, of which the first are tagged."""
    for number, topic in enumerate(TOPICS):
        for seed in range(12):
            head = f"---\ntags: [{topic}, draft, status/done]\n---\n" if seed < tagged else ""
            write(f"notes/{number}-{seed}.md", head + text_about(topic, seed))


def given(run, *options):
    return {row["id"]: row["tags"] for row in run("tag", "notes", "--format", "jsonl", *options).records}


def test_notes_get_the_folders_tags_though_their_words_are_not_in_the_text(run, write):
    write_folder(write, tagged=8)
    expected = {f"{number}-{seed}.md": [topic] for number, topic in enumerate(TOPICS) for seed in range(8, 12)}
    assert given(run, "--existing-only") == expected
    shown = run("tag", "notes", "--existing-only").out
    assert "): similar to 1-" in shown and ["12", "+4", "money"] in map(str.split, shown.splitlines())


def test_a_large_folder_is_learned_in_parts(run, write, monkeypatch):
    write_folder(write, tagged=8)
    whole = given(run, "--existing-only")
    monkeypatch.setattr(vectorized, "PART_SIZE", 20)
    assert given(run, "--existing-only") == whole


def test_the_tags_of_one_corner_do_not_spread(run, write):
    write_folder(write, tagged=0)
    for seed in range(8):
        write(f"notes/2-{seed}.md", "---\ntags: [money]\n---\n" + text_about("money", seed))
    assert {name[0] for name, its in given(run).items() if "money" in its} == {"2"}


def test_an_untagged_folder_gets_few_shared_tags_and_none_of_its_template(run, write):
    write_folder(write, tagged=0)
    found = given(run)
    uses = Counter(tag for its in found.values() for tag in its)
    assert len(found) == 36 and min(uses.values()) > 1 and {"garlic", "telescope", "mortgage"} <= uses.keys()
    assert not any("retrospective" in tag or "action" in tag for tag in uses)


def test_our_tags_do_not_teach_and_the_limits_hold_over_runs(run, write):
    write_folder(write, tagged=0)
    first = given(run, "--write", "--max-tags", 4, "--top-n", 1)
    kept = {tag for its in first.values() for tag in its}
    assert len(kept) == 4 and given(run, "--write", "--max-tags", 4, "--top-n", 1) == {}
    assert given(run, "--existing-only") == {}
    for seed in range(20):
        write(f"notes/bees-{seed}.md", f"# Beehives\nA beehive holds {'very ' * seed}many bees. Open the beehive.")
    assert {tag for its in given(run, "--max-tags", 4).values() for tag in its} <= kept


def test_what_is_folded_away_does_not_outrank_the_topic(run, write):
    log = "Stack trace: null pointer exception. " * 6
    write("notes/a.md", f"The printer driver fails.\n\n<details>\n\n{log}\n\n</details>\n")
    assert "printer" in given(run)["a.md"][0]


def test_a_review_decides_on_exactly_the_tags_that_would_be_written(run, write):
    write_folder(write, tagged=8)
    given(run, "--write", "--existing-only")
    for seed in (20, 21):
        write(f"notes/new-{seed}.md", text_about("science/space", seed))
    run("index", "notes", "--db", "a.db")

    def offered(name):
        return {each.tag: each.verdict for each in Collection("a.db").tags(name)}

    before = given(run, "--db", "a.db")
    assert before == given(run) and before["new-20.md"] == list(offered("new-20.md"))
    for action, tag in (("reject", "science/space"), ("accept", "money")):
        assert run("review", action, tag, "--document", "new-20.md", "--db", "a.db").status == 0
    after = given(run, "--db", "a.db")
    assert after["new-20.md"] == ["money", *(tag for tag in before["new-20.md"] if tag != "science/space")]
    assert offered("new-20.md")["science/space"] == "rejected" and "science/space" in after["new-21.md"]
    run("review", "reject", "science/space", "--db", "a.db")
    assert "science/space" not in given(run, "--db", "a.db").get("new-21.md", [])


@pytest.mark.parametrize(
    "text", ["", "!!!", "植物通过光合作用制造有机物。", "---\ntags: [🌱, '/', 'a//b', C++]\n---\n"]
)
def test_a_folder_of_notes_with_next_to_no_words(run, write, text):
    for number in range(30):
        write(f"notes/{number}.md", text * (number % 2))
    assert run("tag", "notes").status == run("index", "notes", "--db", "a.db").status == 0
    assert run("similar", "1.md", "--db", "a.db").status == run("search", "光合", "--db", "a.db").status == 0


def test_the_recipes_run_at_toy_size(monkeypatch, write, tmp_path):
    def save(name, records):
        write(f"data/{name}.jsonl.gz", gzip.compress("".join(json.dumps(each) + "\n" for each in records).encode()))

    posts = [
        {
            "id": f"{topic[0]}{seed}",
            "title": "",
            "text": text_about(topic, seed),
            "keyphrases": [topic, "garlic"][: 1 + (seed % 3 == 0)],
        }
        for seed in range(6)
        for topic in TOPICS
    ]
    for name in ("one", "two"):
        save(f"tagged/{name}/train", posts[:12]), save(f"tagged/{name}/dev", posts[12:])
    recipes.tags.main([str(tmp_path / "data"), "-o", str(tmp_path / "weights.json")])
    fitted = json.loads((tmp_path / "weights.json").read_text())
    assert {kind: set(its) for kind, its in fitted.items()} == {
        kind: set(its) for kind, its in bundled_weights().items()
    }
    assert np.isfinite([weight for its in fitted.values() for weight in its.values()]).all()

    monkeypatch.setattr(recipes.search, "OTHERS", ())
    for name in ("cranfield", "scifact"):
        save(f"search/{name}/documents", posts)
        save(f"search/{name}/dev", [{"text": "garlic or a loan", "relevant": {"H0": 1, "H3": 1}}])
    recipes.search.main([str(tmp_path / "data"), "--output", str(tmp_path / "search.json"), "--models", "fast"])
    assert json.loads((tmp_path / "search.json").read_text())["weights"].keys() == relevance.WEIGHTS.keys()


def test_an_encoders_vectors_tell_notes_apart_that_words_do_not():
    notes = [
        folder.NoteFacts(str(n), "en", "", "The same words.", {tag: tag} if n < 30 else {}, [])
        for n, tag in enumerate(["even", "odd"] * 20)
    ]
    vectors = {str(n): np.eye(2, dtype=np.float32)[n % 2] for n in range(40)}
    chosen = choose_tags(notes, TagOptions(top_n=1), vectors)
    assert [its[0].tag for its in chosen[30:]] == ["even", "odd"] * 5


def test_an_accurate_model_lends_its_vectors(run, write, tmp_path):
    untrained_model(save_encoder(tmp_path / "encoder", [text_about("money", 0)])).save(tmp_path / "model", "A card")
    write("notes/a.md", text_about("money", 0))
    assert list(tagging._topic_vectors(Extractor(tmp_path / "model"), [Document("A loan", id="a")])) == ["a"]
    assert run("tag", "notes", "--model", tmp_path / "model").status == 0


def test_a_stray_hashtag_is_no_tag_of_the_folder(run, write):
    write_folder(write, tagged=0)
    write("notes/a.md", "# Garlic { #garlic }\nAsk in the #telescope channel about a telescope.\n\n#mortgage\n")
    assert {tag for its in given(run, "--existing-only").values() for tag in its} <= {"mortgage"}
    fields = note_fields(Document(Path("notes/a.md").read_text()), {})
    assert (fields.tags, fields.hashtags) == (["mortgage"], ["telescope"])


@pytest.mark.parametrize(
    "stages", [("seed", "sapling", "evergreen"), ("росток", "дерево"), ("状態/下書き", "状態/完了")]
)
def test_a_note_gets_a_topic_and_no_second_stage(run, write, stages):
    draw = random.Random(0)
    for number, topic in enumerate(TOPICS):
        for seed in range(16):
            write(f"notes/{number}-{seed}.md", f"---\ntags: [{draw.choice(stages)}]\n---\n" + text_about(topic, seed))
    found = given(run)
    assert len(found) >= 44 and not {tag for its in found.values() for tag in its} & set(stages)


def test_a_note_gets_one_member_of_a_set_of_topics(run, write):
    write_folder(write, tagged=8)
    write("notes/both.md", text_about("money", 1) + text_about("science/space", 1))
    assert len(given(run, "--existing-only").get("both.md", [])) <= 1


def test_a_note_with_no_good_tag_gets_none(run, write):
    write_folder(write, tagged=8)
    for seed in (8, 9):
        write(f"notes/2-{seed}.md", text_about("money", seed) + "\nIf in doubt, contact #ops today.\n")
    write("notes/17.md", "Wear whatever you like, and be kind.\n")
    found = given(run)
    assert "17.md" not in found and not any("ops" in its for its in found.values())


def test_no_new_tag_says_what_another_of_the_notes_tags_does(run, write):
    text = "# Garbage collection\nA garbage collector frees memory. Garbage collection pauses the garbage collector."
    write("notes/a.md", text)
    assert sum(tag.startswith("garbage") for tag in given(run)["a.md"]) == 1


def test_notes_in_another_script_get_the_folders_tags(run, write):
    topics = {
        "кухня": "чеснок лук масло сковорода соус петрушка суп духовка",
        "космос": "телескоп галактика комета орбита туманность планета затмение астероид",
        "деньги": "ипотека пенсия инфляция налог бюджет кредит облигация страховка",
    }
    for tag, words in topics.items():
        for seed in range(12):
            drawn = random.Random(seed).choices(words.split(), k=8)
            text = " ".join(f"Это {one}, а это {other}." for one, other in zip(drawn[::2], drawn[1::2], strict=True))
            write(f"notes/{tag}-{seed}.md", f"---\ntags: [{tag}]\n---\n" * (seed < 8) + text)
    found = given(run)
    assert all(found[f"{tag}-{seed}.md"][0] == tag for tag in topics for seed in range(8, 12))


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("a/Peer-to-peer networks.md", "Peer-to-peer networks"),
        ("_posts/2020-01-02-hash-tables.md", "hash tables"),
        ("posts/tidal_power/index.md", "tidal power"),
        ("2024-05-06.md", ""),
        ("Untitled 3.md", ""),
        ("00012.md", ""),
    ],
)
def test_a_note_without_a_title_takes_its_files_name(name, title):
    assert titled(Document("Text"), name).title == title


def test_tfidf_cosines_are_scikit_learns():
    documents = [np.random.default_rng(seed).zipf(1.3, 40) % 5000 for seed in range(150)]
    rows = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(documents)
    assert np.allclose(TermRows.tfidf(documents).products(), (rows @ rows.T).toarray(), atol=1e-5)
