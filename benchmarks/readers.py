"""Each format's reader on a file of the usual size, and on one ten times as large."""

import json
import random
import sys

from benchmarks.measure import brief, run
from tests.text.readers import samples

SENTENCES = 10_000
"""About as many as a novel has."""

_READ = """
import sys, time
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.sources import read_documents
read_documents(sys.argv[1], Reading())  # so that imports are not timed
began = time.perf_counter()
read_documents(sys.argv[2], Reading())
print(time.perf_counter() - began)
"""


def _each(template, sentences):
    return "".join(template.format(sentence, i=i) for i, sentence in enumerate(sentences, 1))


def _in_runs(sentences, length):
    return [sentences[start : start + length] for start in range(0, len(sentences), length)]


def _word_lines(template, sentences):
    return "\n".join(_each(template, sentence.split()) for sentence in sentences)


FILES = {
    "plain.txt": lambda s: _each("{}\n", s),
    "markdown.md": lambda s: _each("*{}*\n\n", s),
    "word.docx": lambda s: samples.docx(_each(f"<w:p>{samples.run('{}')}</w:p>", s)),
    "writer.odt": lambda s: samples.odt(_each("<p>{}</p>", s)),
    "rich.rtf": lambda s: "{\\rtf1\\ansi " + _each("{}\\par\n", s) + "}",
    "pages.pdf": lambda s: samples.pdf(*_in_runs(s, 50)),
    "book.epub": lambda s: samples.epub([_each("<p>{}</p>", chapter) for chapter in _in_runs(s, 200)]),
    "page.html": lambda s: _each("<p><b>{}</b></p>\n", s),
    "tei.xml": lambda s: f"<TEI><text>{_each('<p>{}</p>', s)}</text></TEI>",
    "records.xml": lambda s: f"<all>{_each('<row><id>{i}</id><text>{}</text></row>', s)}</all>",
    "subtitles.srt": lambda s: _each("{i}\n00:00:01,000 --> 00:00:02,000\n{}\n\n", s),
    "whatsapp.txt": lambda s: _each("03/04/2024, 09:15 - Ann: {}\n", s),
    "nested.json": lambda s: json.dumps({"messages": [{"from": "Ann", "text": text} for text in s]}),
    "new-keys.jsonl": lambda s: _each('{{"text": "{}", "key{i}": 1}}\n', s),
    "treebank.conllu": lambda s: _word_lines("{i}\t{}\t_\tX\t_\t_\t0\t_\t_\t_\n", s),
    "columns.conll": lambda s: _word_lines("{} O\n", s),
    "tagged.txt": lambda s: _each("{}/nn\n", (text.replace(" ", "/nn ") for text in s)),
    "table.csv": lambda s: "id,text\n" + _each("{i},{}\n", s),
    "short-rows.csv": lambda s: "id,text\n" + _each("{i},{}\n", " ".join(s).split()),
    "sheet.xlsx": lambda s: samples.xlsx([["id", "text"], *enumerate(s)]),
}


def _measure(data, name, sentences):
    """The seconds and the peak memory of reading, beyond those of a tiny file."""
    tiny, path, out = (data.scratch / f"{prefix}-{name}" for prefix in ("tiny", "full", "out"))
    for target, count in ((tiny, 20), (path, len(sentences))):
        content = FILES[name](sentences[:count])
        target.write_bytes(content.encode() if isinstance(content, str) else content)
    at_rest = run(sys.executable, "-c", _READ, tiny, tiny)
    peak = run(sys.executable, "-c", _READ, tiny, path, stdout=out)
    return float(out.read_text()), max(peak - at_rest, 0), path.stat().st_size


def formats(data):
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 8))) for _ in range(5000)]
    sentences = [" ".join(rng.choices(words, k=12)).capitalize() + "." for _ in range(10 * SENTENCES)]
    for name in FILES:
        usual, large = _measure(data, name, sentences[:SENTENCES]), _measure(data, name, sentences)
        yield (
            f"Read {name}, {usual[2] / 1e6:.1f} and {large[2] / 1e6:.1f} MB",
            f"{brief(usual[0])} and {brief(large[0])}; "
            f"{usual[1] / 1e6:.0f} and {large[1] / 1e6:.0f} MB of memory",
            "",
            f"{large[0] / usual[0]:.1f}× the time",
        )


ALL = [formats]
