import subprocess
import sys
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lmexplorer
from lmexplorer.core.errors import UserError
from lmexplorer.text.find_language import find_language
from lmexplorer.text.loading import Source, load_corpus, preview
from lmexplorer.text.options import Reading
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize, tokenize_documents
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.text.typed import typed_spans
from tests.text.samples import PROSE

FRENCH = "L’oiseau chante. Elle dit qu’il n’a plus d’eau aujourd’hui. J’attends jusqu’à demain."
# A bar marks each sentence end, and is not part of the text.
SENTENCES = [
    ("de", "Der Zug hielt.| »Steigst du aus?«| Sie nickte.| »Hier. |Sofort.«| »Schade!« sagte er."),
    ("de", "Sie rief: „Komm zurück.“| Er blieb stehen.| „Warum?“ fragte er.| ‚Darum.‘| Dann lachte sie."),
    (
        "de",
        "Seit dem 18. Jahrhundert gibt es ca. 40 Höfe, d. h. bzw. Güter.| Er wurde 90.| Am 2. Juni starb er.",
    ),
    ("fr", "M. Petit ouvre la porte.| « Qui est là ? »| Personne ne répond.| « Entrez ! » dit-il enfin."),
    ("fr", "Il se lève.| «\xa0Tu pars\xa0?\xa0»| Elle hésite.| «\u202fDemain.\u202f»| Il ne dit rien."),
    ("ru", "Л. Н. Толстой жил в г. Туле, т. е. недалеко от Москвы.| Он много писал.| Его читают везде."),
    ("hy", "Այսօր անձրև է գալիս։| Ո՞ւր ես գնում։| Ես դպրոց եմ գնում։"),
    ("el", "Πού είναι το βιβλίο;| Είναι στο τραπέζι.| Θέλεις καφέ;"),
    ("ja", "「もう帰ります。」と先生が言った。|外は雨だった。|「寒いね。」|私はうなずいた。"),
    ("tr", "Bu cami 16. yüzyılda yapıldı.| 1. Dünya Savaşı onu yıkmadı.| Şimdi müze olarak kullanılıyor."),
    ("it", "Vieni con me.| Non lo faccio mai.| Il dott. Bruni abita qui vicino."),
    ("es", "El Sr. Ruiz llegó tarde.| ¿Dónde estaba?| Nadie lo sabe todavía."),
    ("en", "The bus was late.|We walked home!|I was tired and they were too.|That was all :)| Good night."),
    ("en", "Ask Mr.Jones about java.util.List, the file notes.Txt/old or Ann.Lee@example.org today."),
]


def sentences(string, **options):
    return [" ".join(sentence) for sentence in tokenize(string, Reading(**options)).sentences()]


@pytest.mark.parametrize(("language", "marked"), SENTENCES)
def test_sentences_end_where_their_language_ends_them(language, marked):
    string = marked.replace("|", "")
    text = tokenize(string, Reading())
    assert text.reading.language == language
    assert list(text.written) == [sentence.strip() for sentence in marked.split("|")]
    typed = [span.token for span in typed_spans(string + "\n", text.tokenizer)]
    assert typed == [text.types[i] for i in text.tokens]


@given(
    st.lists(
        st.sampled_from([*"  .?!»«;A։", "im ", "19. ", " Tag", "l’", "ab", "\xa0", "猫。", "」と"]),
        max_size=25,
    ),
    st.sampled_from(["de", "fr", "el", "ja-segmented"]),
)
def test_typed_text_is_read_as_a_corpus_is_in_any_language(pieces, language):
    text = tokenize("".join(pieces), Reading(language=language))
    typed = [span.token for span in typed_spans("".join(pieces) + "\n", text.tokenizer)]
    assert typed == [text.types[i] for i in text.tokens]


@pytest.mark.parametrize(
    ("language", "string", "expected"),
    [
        ("fr", "L’arbre qu'on voit aujourd’hui, quelqu'un", "l' arbre qu' on voit aujourd'hui , quelqu'un"),
        ("it", "Un'amica dell’anno, un po' di 'pane'", "un' amica dell' anno , un po ' di ' pane '"),
        ("ca", "L'escola i el col·legi", "l' escola i el col·legi"),
        ("en", "O'Brien's d'Artagnan IRIS", "o'brien's d'artagnan iris"),
        ("tr", "ILIK Ilık ılık İNCİ İnci", "ılık ılık ılık inci inci"),
        ("he", 'עו״ד של צה"ל ג׳ירפה ה"ספר"', 'עו״ד של צה"ל ג׳ירפה ה " ספר "'),
        ("hy", "Ո՞ւր ես", "ո՞ւր ես"),
        ("en", "The oﬃce ﬂag", "the office flag"),
        ("en", "Tea &amp; cake isn&#39;t &lt;free&gt; :)", "tea & cake isn't < free > :)"),
        ("en", "#Rainy_Day2 @bo_b, #1 a#b", "#rainy_day2 @bo_b , # 1 a # b"),
        ("en", "(https://example.org/a-b_c?x=1&amp;y=2#top).", "( https://example.org/a-b_c?x=1&y=2#top ) ."),
        (
            "en",
            "jo-ann.lee+x@mail.example.de, www.example.fr!",
            "jo-ann.lee+x@mail.example.de , www.example.fr !",
        ),
        ("en", "See my-site.org/faq, well-known", "see my-site.org/faq , well - known"),
        ("zh", "见https://example.org/a了", "见 https://example.org/a 了"),
    ],
)
def test_words(language, string, expected):
    assert sentences(string, language=language) == [expected]
    assert tokenizer_for(Reading(language=language)).split(string) == expected.split()


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_no_break_space_after_an_abbreviation_is_a_space(language):
    plain = "Oui, le 19. I think, said Mr. I see."
    assert sentences(plain.replace("I ", "I\xa0"), language=language) == sentences(plain, language=language)


@pytest.mark.parametrize("gap", ["\xa0 ", "\xa0", "\xa0\xa0", "\u2003", "\u202f", "\u3000", "\u200e "])
def test_an_unusual_space_after_a_stop_is_a_space(gap):
    marked = 'The mill was shut.|"Why?"|Ask Mr.|Brown about it.|"Oh!"|said she.|Nobody went in.'
    plain, text = (tokenize(marked.replace("|", each), Reading(language="en")) for each in (" ", gap))
    assert len(plain.written) == 5 and text.sentences() == plain.sentences()
    if gap.isspace():
        assert text.written.characters().tolist() == plain.written.characters().tolist()


def test_tokens_keep_their_places_in_the_text_as_written():
    text = tokenize("A ﬁne day &amp; night", Reading())
    assert [text.written[0][start:stop] for start, stop, _ in text.spans(0)] == text.written[0].split()


@pytest.mark.parametrize(
    ("language", "string"),
    [("fr", "L'homme qu'il a vu."), ("de", "Er rief »Halt« und ging."), ("zh-segmented", "他们 学习 中文")],
)
def test_joining_gives_the_text_back(language, string):
    tokenizer = tokenizer_for(Reading(case="keep", language=language))
    assert tokenizer.join(tokenizer.split(string)) == string


def test_turkish_gets_its_capitals_back():
    assert tokenizer_for(Reading(language="tr")).join(["iyi", "</s>", "ılık"], {}) == "İyi\nIlık"


def test_the_users_own_word_breaks_stay():
    assert sentences("他们 在 学校 学习 中文。老师 很 高兴！") == [
        "他们 在 学校 学习 中文 。",
        "老师 很 高兴 ！",
    ]
    assert sentences("今日 は 学校 に 行き ます。") == ["今日 は 学校 に 行き ます 。"]
    assert sentences("第一回 他们在学校学习中文") == ["第 一 回 他 们 在 学 校 学 习 中 文"]
    assert sentences("他们 学习", language="zh") == ["他 们 学 习"]


def test_each_post_and_each_line_of_a_song_ends_a_sentence():
    posts = (
        "What a goal! https://example.org/v/81 #DerbyDay @sam_k\n"
        "stuck on the train again with no coffee and no seat\n"
        "tickets are on sale now at https://example.org/shop\n"
    )
    song = (
        "we drove all night along the coast\nand never saw the morning light\n"
        "so tell me, who do you love most?\nand will you think of me tonight\n"
        "we drove all night along the coast\n"
    )
    assert len(sentences(posts)) == 3
    assert len(sentences(song)) == len(sentences(song.replace("?", ""))) == 5


def test_words_broken_at_line_ends_are_mended_and_compounds_are_not():
    broken = (
        "The well-known bridge over the river was closed for an inspec-\n"
        "tion last week. Drivers who use it every day took the well-\n"
        "known road through the hills, and said that the whole experi-\n"
        "ence had cost them an hour. There were pre-\n"
        "and post-war repairs, but the town has not paid for any since.\n"
    )
    whole = broken.replace("inspec-\n", "inspec").replace("experi-\n", "experi").replace("\n", " ")
    assert sentences(broken) == sentences(whole)
    assert sentences(broken.replace("c-\n", "c\xad\n")) == sentences(whole)


@pytest.mark.parametrize("width", [30, 45, 60])
def test_decomposed_accents_change_no_sentence_end(width):
    paragraphs = [
        "Über die Brücke führen fünf schöne Wege für müde Bürger, die früh zurückkämen. Öl wäre übrig. " * 2,
        "Für übermüdete Mädchen wäre Ärger",
        "Später hörte man, daß größere Vögel über den Dächern wären und die Gärtner stören würden. " * 2,
    ]
    wrapped = "\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert sentences(unicodedata.normalize("NFD", wrapped)) == sentences(wrapped)


def test_a_format_that_marks_its_sentences_keeps_them():
    document = Document("", "It was cold.The end。Yes\n", lined=True)
    assert len(tokenize_documents([Document("", "It was cold.The end"), document], Reading()).written) == 3


def test_the_language_is_that_of_most_of_the_text():
    assert find_language([PROSE, *[FRENCH] * 200]) == "fr"
    assert find_language([FRENCH + PROSE * 9]) == "en"
    assert find_language(["I am Sam"]) == find_language(["a b c. d e f. g h i. j k l. m n o."]) == "other"


def test_a_language_is_named_by_its_code_or_its_name():
    assert {Reading(language=name).language for name in ("de", "German", "de_AT")} == {"de"}
    assert Reading(language="auto").language is None
    with pytest.raises(UserError, match="no rules for the language 'Elvish'"):
        Reading(language="Elvish")


def test_the_guess_is_shown_and_can_be_overruled():
    source = Source(pasted=FRENCH)
    assert preview(source, Reading()).language == "fr"
    assert preview(source, Reading(language="en")).sentences[0][0] == "l'oiseau"
    assert load_corpus(source).read_as(Reading(case="keep")).words("train", 0, 2) == ["L'", "oiseau"]


def test_a_model_reads_other_text_in_its_own_language(tmp_path):
    lmexplorer.train(load_corpus(Source(pasted=FRENCH)), "witten-bell").save(tmp_path / "french.lmx")
    vocabulary = lmexplorer.load_model(tmp_path / "french.lmx").vocabulary
    assert vocabulary.reading.for_other_files().language == "fr"
    assert vocabulary.decode(vocabulary.context("l'eau")) == ["l'", "eau"]
    as_english = tokenize("l'eau", Reading(language="en"))
    assert vocabulary.decode(vocabulary.encode(as_english)) == ["l'", "eau", "</s>"]


def test_english_and_exercises_load_no_language_model():
    code = (
        "import sys; from lmexplorer.text.loading import *;"
        f"[load_corpus(Source(pasted=text)) for text in ({PROSE!r}, 'I am Sam.', 'red fox runs ' * 9)];"
        "sys.exit('py3langid' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_blank_lines_of_tokenised_text_are_no_sentences():
    assert sentences("red fox\n\n \nblue hen\n", tokens="spaces") == ["red fox", "blue hen"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("今天天气很好，我们去公园散步。", "zh"),
        ("今天 天气 很 好 我们 去 公园", "zh-segmented"),
        ("今日は天気がいいので、公園を散歩します。", "ja"),
        ("오늘은 날씨가 좋습니다.", "ko"),
        ("วันนี้อากาศดีมาก", "th"),
        ("Σήμερα ο καιρός είναι καλός.", "el"),
    ],
)
def test_a_script_of_one_language_needs_no_model(text, language, monkeypatch):
    monkeypatch.setattr("lmexplorer.text.find_language._identifier", None)
    assert find_language([text]) == language
