"""A floor on the quality of search. The notes, questions and answers are model-written."""

import json
from pathlib import Path
from statistics import mean

from benchmarks.collection.searching import ndcg
from keyconcept.collection import relevance, search, store
from recipes.search import fitted_on

FLOOR = 92
NOTES = {
    "sourdough": "Feed the starter with flour and water. The dough rises overnight, and the loaf bakes in a hot oven.",
    "pizza": "Stretch the dough thin, add tomato and cheese, and bake it on a hot stone for five minutes.",
    "coffee": "Grind the beans just before brewing. Water that is too hot makes the cup bitter.",
    "tea": "Green leaves want cooler water than black ones. Steep them for two minutes, or the cup turns bitter.",
    "tomatoes": "Tomato plants need sun and steady water. Yellow leaves mean that the soil is short of nitrogen.",
    "compost": "Turn the heap each month. Leaves and kitchen scraps rot into soil that feeds the plants.",
    "puncture": "Take the wheel off the bicycle, find the hole in the tube under water, and glue a patch on it.",
    "chain": "A bicycle chain wears fast in winter. Clean it, oil each link, and change it when it stretches.",
    "car": "Change the engine oil each year. Check the tyre pressure and the battery before a long winter trip.",
    "laptop": "The computer battery lasts longer if the screen is dim. Charge it before a long trip.",
    "backups": "Copy the files on the computer to a second disk each night, and test that they can be restored.",
    "passwords": "Keep a long, different password for each account, and store them in an encrypted file.",
    "sleep": "Go to bed at the same hour each night. Coffee after noon and a bright screen keep the brain awake.",
    "running": "Raise the distance slowly. Pain in the knee means that the shoes are worn or the legs need rest.",
    "fever": "A child with a high temperature needs rest and water. Call the doctor if it lasts three days.",
    "budget": "Write down what you spend each month, pay the rent first, and put the rest of the money in savings.",
    "taxes": "Keep each receipt for five years. File the income return in spring, and pay what is owed.",
    "flights": "Book the plane ticket early, check the passport, and be at the airport two hours before the trip.",
}
QUESTIONS = {
    "how to bake bread": "sourdough",
    "bake with mozzarella": "pizza",
    "why is my espresso bitter": "coffee",
    "how long to steep leaves": "tea",
    "plant leaves turning yellow": "tomatoes",
    "what to do with kitchen waste and leaves": "compost",
    "repair a flat bicycle tire": "puncture",
    "oil for a bike": "chain",
    "vehicle battery": "car",
    "notebook pc battery": "laptop",
    "recover lost files": "backups",
    "secure login for an account": "passwords",
    "insomnia at night": "sleep",
    "rest after jogging": "running",
    "sick kid needs rest": "fever",
    "saving cash each month": "budget",
    "pay tax": "taxes",
    "trip by airline": "flights",
    "encyrpted pasword": "passwords",
}


def test_questions_find_their_notes(run, write, monkeypatch):
    numbers = {name: str(number) for number, name in enumerate(NOTES)}  # a file's name would give the answer away
    for name, text in NOTES.items():
        write(f"notes/{numbers[name]}.md", text)
    run("index", "notes", "--db", "a.db")

    def quality():
        with store.reading(Path("a.db")) as collection:
            found = {question: [hit.id for hit in search.search(collection, question)] for question in QUESTIONS}
        return mean(ndcg(found[question], {numbers[name]: 1}) for question, name in QUESTIONS.items())

    assert quality() >= FLOOR
    # The floor is high enough to notice if words alone did the ranking.
    by_words = {name: [name == "bm25"] * 2 for name in relevance.WEIGHTS["english"]}
    monkeypatch.setitem(relevance.WEIGHTS, "english", by_words)
    assert quality() < FLOOR


def test_the_weights_were_fitted_on_the_word_vectors_that_ship():
    assert json.loads(relevance.WEIGHTS_FILE.read_bytes())["fitted_on"] == fitted_on()
