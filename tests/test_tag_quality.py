"""A floor on the quality of tags. The notes and their tags are model-written."""

from tests.test_search_quality import NOTES

FLOOR = 0.65  # a few points under what the bundled weights give
TOPICS = {
    "cooking": ["sourdough", "pizza", "coffee", "tea"],
    "garden": ["tomatoes", "compost"],
    "transport": ["puncture", "chain", "car", "flights"],
    "computers": ["laptop", "backups", "passwords"],
    "health": ["sleep", "running", "fever"],
    "money": ["budget", "taxes"],
}
UNTAGGED = {
    "cooking": ["Knead the flour with butter, and bake the pastry until it is brown.", "Brew the beans in a pot."],
    "garden": ["Sow the seeds in damp soil, and weed the bed in spring.", "Prune the plants before the leaves fall."],
    "transport": ["The brakes of a bicycle need new pads each year.", "A truck engine burns diesel on the highway."],
    "computers": ["Install the software update, and restart the computer.", "The server keeps its files on a disk."],
    "health": ["A cough and a sore throat call for rest and a doctor.", "Stretch the muscles to avoid knee pain."],
    "money": ["A bank charges interest on the loan each month.", "Put part of your income into a pension."],
}


def test_new_notes_are_filed_under_the_folders_topics(run, write):
    tagged = [(topic, NOTES[name]) for topic, names in TOPICS.items() for name in names]
    sentences = [(topic, sentence) for topic, text in tagged for sentence in text.split(". ")]
    for number, (topic, text) in enumerate(tagged + sentences):
        write(f"notes/{number}.md", f"---\ntags: [{topic}]\n---\n{text}")
    wanted = {f"{100 + n}.md": pair for n, pair in enumerate((t, text) for t in UNTAGGED for text in UNTAGGED[t])}
    for name, (_, text) in wanted.items():
        write(f"notes/{name}", text)
    rows = run("tag", "notes", "--existing-only", "--format", "jsonl").records
    given = [(row["id"], tag) for row in rows for tag in row["tags"]]
    right = sum(name in wanted and wanted[name][0] == tag for name, tag in given)
    assert 2 * right / (len(given) + len(wanted)) >= FLOOR
