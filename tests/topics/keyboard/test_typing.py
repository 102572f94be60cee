import random
from itertools import product

import numpy as np
import pytest

from lmexplorer import corpus_from, load_corpus
from lmexplorer.core.files import bundled
from lmexplorer.models.explaining.notation import Written
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.text.typed import typed_spans
from lmexplorer.topics.keyboard.abbreviations import expand
from lmexplorer.topics.keyboard.characters import CharacterCompleter
from lmexplorer.topics.keyboard.context import TypedContext
from lmexplorer.topics.keyboard.lexicon import Lexicon
from lmexplorer.topics.keyboard.state import TypingState
from lmexplorer.topics.keyboard.suggester import Suggester, TextEdit
from lmexplorer.topics.keyboard.surprisal import word_surprisals
from tests.helpers import TOY, corpus_of, ids_of, trained

KN = "modified-kneser-ney"
SPEECH = (
    "Today I love America.\nThen I love America, and the United States of America.\n"
    "We love the United States of America.\nWe don't love the government.\nWe don't love the government.\n"
    "We love the United States of America.\nWe love zebras.\n"
)


@pytest.fixture(scope="module")
def model():
    return trained(corpus_of(SPEECH, "words", min_count=2), KN)


def state_of(model, typed=""):
    state = TypingState({})
    state.use([model])
    write(state, typed)
    return state


def write(state, keys):
    for key in keys:
        text = state.text[:-1] if key == "\b" else state.text + key
        state.move(text, text, typed=True)


def offered(model, text, count=5):
    suggester = Suggester(model)
    suggester.move(text)
    return [suggestion.text for suggestion in suggester.suggestions(count)]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("", "We"),
        ("Today ", "I"),
        ("We love the ", "United"),
        ("Then I love am", "America"),
        ("We love GOV", "GOVERNMENT"),
        ("We don'", "don't"),
        ("We don’", "don't"),
        ("We love ze", "zebras"),
        ("😀 We love the gvoe", "government"),
        ("We love the govr", "government"),
        ("We love the goov", "government"),
        ("We love the hove", "government"),
    ],
)
def test_the_first_suggestion(model, text, first):
    assert offered(model, text)[0] == first


def test_only_words_are_offered(model):
    everything = offered(model, "We love the United States of America", 99) + offered(model, "We love ", 99)
    assert "zebras" in everything and all(word[0].isalpha() for word in everything)
    assert offered(model, "We love the qqq") == []


def test_the_likeliest_completion_is_first_at_every_letter(model):
    state = state_of(model, "We love the ")
    for key in ("", *"Unite", "\b"):
        write(state, key)
        assert state.suggestions()[0][0].text == "United"


def test_other_words_that_were_passed_over_make_room_while_there_are_new_ones():
    suggester = Suggester(trained(corpus_of("aa aa aa aa ab ab ab ac ac ad\n", "words"), "mle", order=1))
    offers = []
    for text in ("x ", "x a"):
        suggester.move(text)
        offers.append([each.text for each in suggester.suggestions(2)])
    assert offers == [["aa", "ab"], ["aa", "ac"]]
    assert [each.text for each in suggester.suggestions(4)] == ["aa", "ab", "ac", "ad"]


@pytest.mark.parametrize("with_model", [True, False])
@pytest.mark.parametrize("learning", [True, False])
def test_a_word_that_is_deleted_later_is_forgotten(model, with_model, learning):
    state = state_of(model, "We love hunter2 and Zanzibar too. ")
    state.set_options(learn=learning)
    state.use([model] if with_model else [])
    state.move(state.text.replace("hunter2 ", ""), "We love ")
    assert "hunter2" not in repr(state.saved) and "Zanzibar" in state.learned.tokens


def test_after_any_edits_each_learned_token_is_in_its_place(model):
    rng, state = random.Random(2), state_of(model)
    for _ in range(400):
        cut = rng.choice([len(state.text), rng.randint(0, len(state.text))])
        before, after = state.text[:cut], state.text[cut:]
        state.move(state.text, before)
        if rng.random() < 0.3:
            before = before[: -rng.randint(1, 12)]
            state.move(before + after, before, typed=rng.random() < 0.5)
        for key in rng.choice(["we ", "ab", " ", ". ", "Love ", "\n", "it's, ", ""]):
            before += key
            state.move(before + after, before, typed=True)
        for token, (start, stop) in zip(state.learned.tokens, state.learned.places, strict=True):
            assert state.text[start:stop].lower() == token.lower().replace("</s>", "")
    assert len(state.learned.tokens) > 20


def test_typos_are_those_of_a_plain_search(model):
    lexicon, letters = Lexicon(model.vocabulary), "abc"
    words = ["".join(word) for n in range(1, 6) for word in product(letters, repeat=n)]
    lexicon.ids(words)
    for prefix in ("abc", "aab", "cbca"):
        cuts = [(prefix[:i], prefix[i:]) for i in range(len(prefix))]
        edits = [a + new + b[skip:] for a, b in cuts for new in ["", *letters] for skip in (0, 1)]
        edits += [a + b[1::-1] + b[2:] for a, b in cuts]
        expected = {word for word in words if word.startswith(tuple(edits)) and not word.startswith(prefix)}
        assert {lexicon.words[i] for i in lexicon.nearly_starting(prefix)} & set(words) == expected


@pytest.mark.parametrize("sentences", ["auto", "lines"])
def test_the_context_after_any_edits_is_that_of_reading_afresh(model, sentences):
    vocabulary = corpus_of(SPEECH, "words").vocabulary
    vocabulary = type(vocabulary)(
        vocabulary.words, vocabulary.counts, tokenizer_for(vocabulary.reading.replace(sentences=sentences))
    )
    rng, context, text = random.Random(1), TypedContext(vocabulary), ""
    pieces = [*"  \n.!,'\"😀猫。", "we", "Love", "Mr.", "U.S.", "3.5", "</s>"]
    for _ in range(1500):
        text = text[: -rng.randint(1, 9)] if rng.random() < 0.2 else text + rng.choice(pieces)
        context.move(text := text if len(text) < 200 else "")
        finished = [
            span
            for span in typed_spans(text, vocabulary.tokenizer)
            if not context.prefix or span.start < context.start or span.stop == context.start
        ]
        assert context.spans == finished, text
        assert context.ids.tolist() == vocabulary.ids(span.token for span in finished).tolist()


def test_a_key_reads_only_the_end_of_a_long_text(model, monkeypatch):
    state, read = state_of(model), []
    monkeypatch.setattr(
        "lmexplorer.topics.keyboard.context.typed_spans",
        lambda s, r: read.append(len(s)) or typed_spans(s, r),
    )
    state.move(text := "We love the government. " * 2500, text)
    write(state, "We love the ")
    assert state.suggestions()[0][0].text == "United" and max(read) < 300
    assert state.learned.tokens == ["we", "love", "the"]


def test_learning_adds_words_and_leaves_the_model_alone(model):
    score = model.score(ids_of(model, SPEECH))
    state = state_of(model, "We love Zanzibar and quokkas \b\b\b\b\b\b\b\bthe Za")
    assert [each.text for each in state.suggestions()[0]] == ["Zanzibar"]
    assert state.learned.tokens == ["we", "love", "Zanzibar", "and", "the"]
    assert model.score(ids_of(model, SPEECH)) == score
    state.learned.clear()
    assert state.suggestions() == [[]]
    state.set_options(learn=False)
    write(state, "nzibar Za")
    assert state.suggestions() == [[]] and state.learned.tokens == []


def test_every_probability_is_that_of_its_working(model):
    for typed in ("", "We love okapis. We love zebras. We love "):
        (suggester,) = state_of(model, typed).suggesters
        for suggestion in suggester.suggestions(99):
            assert suggestion.working().probability == pytest.approx(suggestion.probability)
            assert Written(suggestion.working()).latex()
    forecast = suggester.forecast()
    assert forecast.p.sum() == pytest.approx(1)
    assert forecast.p[model.vocabulary.index["the"]] < forecast.own[model.vocabulary.index["the"]]


@pytest.mark.parametrize(
    ("before", "after", "edit"),
    [
        ("We lo", "", TextEdit(2, "love ")),
        ("We,", "", TextEdit(0, " love ")),
        ("We lo", " it", TextEdit(2, "love ", 1)),
        ("We lo", "ve it", TextEdit(2, "love ", 3)),
        ("We ", "it", TextEdit(0, "love ")),
        ("We lo", ", so", TextEdit(2, "love")),
    ],
)
def test_spaces_around_a_selection(model, before, after, edit):
    suggester = Suggester(model)
    suggester.move(before)
    assert suggester.take("love", after) == edit


def test_a_phrase_goes_on_while_the_model_is_sure():
    state = state_of(trained(corpus_of(SPEECH, "words"), "witten-bell"), "We love the ")
    assert state.ghost(state.suggestions()[0][0]) == "United States of America"


def test_a_character_model_finds_the_likeliest_words():
    model = trained(corpus_of("ab abb ba\nab aab b\n", "characters"), KN, order=3)
    vocabulary, ends = model.vocabulary, model.vocabulary.ids(["▁", "</s>"])

    def probability(word):
        ids = vocabulary.context("b " + word)
        return 2 ** model.log_probs(ids)[3:].sum() * model.distribution(ids)[ends].sum()

    words = ["a" + "".join(rest) for n in range(6) for rest in product("ab", repeat=n)]
    expected = {word: probability(word) for word in sorted(words, key=probability)[-3:]}
    assert CharacterCompleter(model).completions("b ", "a", 3) == pytest.approx(expected)
    assert offered(trained(corpus_of(TOY, "characters"), KN, order=5), "Blue fox sl")[0] == "sleeps"


def test_abbreviations_are_read_with_the_whole_line():
    model = trained(load_corpus(bundled("corpora") / "messages.txt", sentences="lines"), KN)
    state = state_of(model, "Hello\nI ha reac saf")
    assert expand(model, *state.abbreviated()) == "I have reached safely"
    assert expand(model, [], "", "tha yo so mu, Xqz! 12") == "Thank you so much, Xqz! 12"
    assert expand(model, [], "", " ") == " "


def test_surprisal_is_the_models_own(model):
    text = "We love okapis."
    found = word_surprisals(model, text, 3, len(text))
    assert [(text[s.start : s.stop], s.known) for s in found] == [("love", True), ("okapis", False)]
    assert found[0].bits == pytest.approx(-np.log2(dict(model.predict("We", 0))["love"]))


def test_the_language_model_chooses_among_spellings():
    class Script:
        def candidates(self, latin, k):
            return [("काम", -1.0), ("कम", -2.0), ("कॉम", -2.0)]

    suggester = Suggester(model := trained(corpus_of("पानी कम है\nयह काम है\n", "words"), KN))
    suggester.script, p = Script(), dict(model.predict("पानी", 0))
    suggester.move("पानी kam")
    best, *others = suggester.suggestions()
    assert [each.text for each in (best, *others)] == ["कम", "काम", "कॉम"]
    assert best.working().probability == pytest.approx(p["कम"] / (p["कम"] + 2 * p["काम"] + 0.01 / 8))
    assert suggester.press(" ") == TextEdit(3, "कम ")


@pytest.mark.parametrize(
    ("language", "typed"),
    [
        ("de", "Im 19. Jahr war er 30. Dann kam der 2. Brief an. "),
        ("fr", "Il dit : « Tu viens ? » Elle rit un peu. "),
    ],
)
def test_typing_letter_by_letter_finds_the_sentences_of_the_language(language, typed):
    vocabulary = corpus_from([typed], language=language).vocabulary
    context = TypedContext(vocabulary)
    for stop in range(len(typed) + 1):
        context.move(typed[:stop])
    assert context.spans == typed_spans(typed, vocabulary.tokenizer)


def test_no_space_follows_an_elided_word():
    suggester = Suggester(trained(corpus_from(["Il boit de l'eau."], language="fr"), KN))
    suggester.move("Il boit de ")
    assert suggester.take("l'") == suggester.take("l")._replace(text="l'")
