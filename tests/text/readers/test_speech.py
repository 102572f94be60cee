"""Subtitles and chats."""

import pytest

from lmexplorer.text.loading import Source, load_documents
from lmexplorer.text.options import Reading
from tests.text.readers.samples import lines, read, zipped

SUBRIP = """1
00:00:01,000 --> 00:00:03,200
{\\an8}We met in
<font color="red">the spring of</font>

2
00:00:03,300 --> 00:00:04,000
1999.

3
00:00:05,000 --> 00:00:06,000
[door slams]

4
00:00:07,000 --> 00:00:08,000
- No.
- ANN: <i>No.</i>

5
00:00:08,000 --> 00:00:09,000
No.
"""
WEBVTT = """WEBVTT - A film
Language: en

STYLE
::cue { color: red }

first
00:01.000 --> 00:03.200 align:start
<v Bo>We met in the spring of&nbsp;1999.</v>

NOTE Check
this line.

second cue
00:07.000 --> 00:08.000
&gt;&gt; No.
&gt;&gt; No.

00:08.000 --> 00:09.000
No.
"""
SUBSTATION = (
    """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,We met in\\N{\\i1}the spring of 1999.
Comment: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,Check
"""
    + "Dialogue: 0,0:00:04.00,0:00:05.00,Default,,0,0,0,,No.\n" * 3
)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.srt", SUBRIP), ("a.txt", SUBRIP), ("a.vtt", WEBVTT), ("a.ass", SUBSTATION)],
    ids=["srt", "srt as txt", "vtt", "ass"],
)
def test_subtitles_give_what_is_said(name, text, write):
    path = write(name, text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert lines(path) == ["We met in the spring of 1999.", "No.", "No.", "No."]
    assert read(path)[1].startswith("Read as subtitles. Left out:")


@pytest.mark.parametrize(
    "cues",
    [
        [
            " \nso<00:00:01.200><c> today</c>",
            "so today\n ",
            "so today\nwe<00:00:02.100><c> bake</c>",
            "we bake\nbread",
        ],
        ["so", "so today", "so today we", "so today we\nbake bread"],
        ["so", "so\ntoday", "so\ntoday\nwe bake", "today\nwe bake\nbread"],
    ],
)
def test_rolling_captions_are_read_once(cues, write):
    text = "".join(f"\n00:00:0{i}.000 --> 00:00:0{i + 1}.000\n{cue}\n" for i, cue in enumerate(cues))
    assert " ".join(lines(write("a.vtt", "WEBVTT\n" + text))) == "so today we bake bread"


STAMPS = [
    "03/04/2024, 09:15 - ",
    "3/4/24, 9:15\u202fPM - ",
    "3/4/24 9:15 p. m. - ",
    "03.04.24 um 09:15 - ",
    "3.4.2024 klo 9.15 - ",
    "2024/04/03 下午9:15 - ",
    "2024-04-03, 09:15 - ",
    "[03/04/2024, 09:15:02] ",
    "\u200e[4/3/24, 9:15:02\u202fAM] ",
    "[03.04.24, 09:15:02] ",
    "[09:15, 03/04/2024] ",
]


@pytest.mark.parametrize("stamp", STAMPS)
def test_a_chat_gives_its_messages_by_sender(stamp, write):
    entries = [
        "Messages and calls are end-to-end encrypted.",
        "Club: \u200eAnn created this group",
        "Ann: lunch at 12:30?\nor later: you choose",
        'Ann changed the subject to "Plan: lunch"',
        "Bo: <Media omitted>",
        "Bo: \u200eimage omitted",
        "Bo: This message was deleted",
        "Bo: IMG-1.jpg (file attached)\nmy <3 cat",
        "\u202a+44 7700 900000\u202c: fine <This message was edited>",
    ]
    chat = "".join(f"{stamp}{entry}\r\n" for entry in entries)
    for path in (write("chat.txt", chat), write("chat.zip", zipped({"_chat.txt": chat, "IMG-1.jpg": "x"}))):
        documents, notices = read(path)
        assert [(document.label, document.text) for document in documents] == [
            ("Ann", "lunch at 12:30?\nor later: you choose"),
            ("Bo", "my <3 cat"),
            ("+44 7700 900000", "fine"),
        ]
        assert "Read as a WhatsApp chat. Left out: 9 time stamps, 8 notes" in notices


def test_a_pasted_chat_can_be_read_for_one_sender():
    chat = f"{STAMPS[0]}Ann: hello\n{STAMPS[0]}Bo: hi\n"
    assert [each.text for each in load_documents(Source(pasted=chat), Reading(categories=("bo",)))] == ["hi"]


@pytest.mark.parametrize(
    "text", ["2024-04-03 09:15:02 - INFO: started\n" * 3, "03/04/2024 - Rain: none today.\n" * 3]
)
def test_logs_and_diaries_are_not_chats(text, write):
    assert lines(write("a.txt", text)) == text.splitlines()


def test_typed_text_that_looks_like_a_note_is_kept(write):
    typed = ["see example.com (a good one)", "i <3 it :->", "the name was omitted"]
    chat = "Chat with Ann\n\n" + "".join(f"{STAMPS[0]}Ann: {message}\n" for message in typed)
    assert lines(write("a.txt", chat)) == typed
