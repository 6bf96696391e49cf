"""brat and CoNLL files as labelled documents."""

import pytest

from keyconcept import InputError
from keyconcept.readers.examples import read_examples

TEXT = "Héat flows.\nA heat engine does work."
ANN = "T1\tTerm 0 4\tHéat\nR1\tPart Arg1:T1 Arg2:T2\n*\tSame T1 T2\nT2\tTerm 14 25\theat engine\n#1\tNote T1\tsure\n"
ROWS = [("Osmosis", "B"), ("moves", "O"), (",", "O"), ("water", "B"), ("vapour", "I"), (".", "O"), (), ("Ice", "B")]


def marked(path):
    return [(example.document.text, example.gold_phrases) for example in read_examples(path)]


def conll(separator="\t", end="\n"):
    return "".join(separator.join(row) + end for row in ROWS)


@pytest.mark.parametrize("named", ["book/a.ann", "book/a.txt", "book"])
def test_brat(write, tmp_path, named):
    write("book/a.txt", TEXT), write("book/a.ann", ANN)
    assert marked(tmp_path / named) == [(TEXT, ("Héat", "heat engine"))]


@pytest.mark.parametrize("offsets", ["14 25", "15 26"])
def test_brat_with_windows_line_ends_whichever_way_they_were_counted(write, offsets):
    write("a.txt", TEXT.replace("\n", "\r\n"))
    path = write("a.ann", "\ufeff" + ANN.replace("14 25", offsets).replace("\n", "\r\n"))
    assert marked(path)[0][1] == ("Héat", "heat engine")


def test_a_brat_span_in_pieces(write):
    write("a.txt", "heat\nengine")
    assert marked(write("a.ann", "T1\tTerm 0 4;5 11\theat engine"))[0][1] == ("heat\nengine",)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T3\tTerm 1 5\tHéat", r"a.ann:6: the span \[1, 5\] is 'éat ', not 'Héat'"),
        ("T3\tTerm 30 99\twork", "a.ann:6: .* outside the 36 characters"),
        ("T3\tTerm four five\twork", "a.ann:6: not a brat annotation"),
    ],
)
def test_brat_faults_name_the_line(write, line, cause):
    write("a.txt", TEXT)
    with pytest.raises(InputError, match=cause):
        marked(write("a.ann", ANN + line))


def test_brat_without_its_text(write):
    with pytest.raises(InputError, match=r"a\.txt, is not beside it"):
        marked(write("a.ann", ANN))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", conll()),
        ("a.conll", conll(" NN I-NP ")),
        ("train.txt", conll(" ", "\r\n")),
        ("a.csv", conll(";")),
        ("a.tsv", conll(" \t ")),
        ("a.tsv", "".join("\t".join((str(at), *row)) * bool(row) + "\n" for at, row in enumerate(ROWS))),
        ("a.csv", conll(",").replace(",,O", '",",O').replace("\n\n", "\n,\n")),
        ("A.TSV", "\ufeffMy corpus\ntoken\ttag\n\n" + conll().replace("\tB", "\tb") + "\n\n"),
        ("a.iob", "# a comment\n" + conll().replace("\tB", "\tI-TERM").replace("\tI\n", "\tI-TERM\n")),
        ("a.bio", conll().replace("s\tB", "s\tS").replace("\tI\n", "\tE\n").encode("utf-16")),
    ],
)
def test_conll_as_people_save_it(write, name, content):
    assert marked(write(name, content)) == [("Osmosis moves, water vapour.\n\nIce", ("Osmosis", "water vapour", "Ice"))]


def test_conll_neighbours_hyphens_and_documents(write):
    first = "-DOCSTART- -X- O\n\nT B\n- I\ncell I\ngene B\n- O\nlike O\n# O\n"
    second = "-DOCSTART- -X- O\nParis I-PLACE\nAda I-PERSON\n"
    assert marked(write("a.conll", first + second)) == [
        ("T-cell gene - like #", ("T-cell", "gene")),
        ("Paris Ada", ("Paris", "Ada")),
    ]


def test_conll_comments_and_unspaced_scripts(write):
    rows = "# sent_id = s-1\n# text = Take vitamin B\n用 O\n哈 B-T\n希 M-T\n表 E\n。 O\n"
    assert marked(write("a.conll", rows)) == [("用哈希表。", ("哈希表",))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("hash\tTERM\nis\tO\n", ":1: expected a token"), ("Sentence,Word,Tag\nS1,A,O\n,hash,B\n", ":3: the first column")],
)
def test_other_layouts_are_refused(write, content, cause):
    with pytest.raises(InputError, match=cause):
        marked(write("a.csv", content))


def test_a_table_does_not_displace_a_folder_of_notes(write):
    write("notes/blood.csv", "name,group\nAnn,O\nBob,B\nCy,O\nDi,O\n")
    folder = write("notes/a.md", "---\ntags: [blood]\n---\nOn blood.").parent
    assert [phrases for _, phrases in marked(folder)] == [("blood",)]
    write("notes/b.conll", conll())
    with pytest.raises(InputError, match="both notes"):
        marked(folder)


def test_brat_offsets_that_count_the_byte_order_mark(write):
    write("a.txt", "\ufeffHeat flows.")
    assert marked(write("a.ann", "T1\tTerm 1 5\tHeat"))[0][1] == ("Heat",)


def test_a_long_conll_file_is_cut_into_passages(write):
    assert [len(phrases) for _, phrases in marked(write("a.iob", "Ice B\n\n" * 250))] == [100, 100, 50]


def test_a_conll_folder_passes_over_the_source_texts(write):
    write("set/a.txt", "Osmosis moves water.")
    assert len(marked(write("set/a.tsv", conll()).parent)) == 1


def test_a_conll_fault_names_the_line(write):
    with pytest.raises(InputError, match=r"a\.tsv:9: expected a token and then a tag"):
        marked(write("a.tsv", conll() + "melts\tX\n"))


@pytest.mark.parametrize("text", ["Oranges are rich in vitamin B", "See part I\nAnd then part B\n", "Take vitamin E\n"])
def test_short_prose_is_not_taken_for_conll(write, text):
    assert marked(write("note.txt", text)) == [(text, ())]
