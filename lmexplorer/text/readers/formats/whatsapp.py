"""WhatsApp's chats, from Android and iPhone: a document for each message, labelled with its sender."""

import re
from collections.abc import Iterator

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

# Dates and times are written as the phone's language has them: 3/4/24, 9:15 p. m. or 2024/04/03 下午9:15.
_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?"
_WORDS = r"[^\d\n\]:]{0,16}?"
_ANDROID = rf"{_DATE}{_WORDS}\d{{1,2}}[:.]\d\d{_WORDS}\s[-–]\s"
_IPHONE = rf"\[{_DATE}{_WORDS}\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?{_WORDS}\]\s"
_COPIED = rf"\[\d{{1,2}}[:.]\d\d{_WORDS}{_DATE}\]\s"
_STAMP = re.compile(rf"^[\ufeff\u200e\u200f]*(?:{_ANDROID}|{_IPHONE}|{_COPIED})", re.MULTILINE)
_SENDER = re.compile(r"([^:\n\"“]{1,60}):(?:\s|$)")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# What the program wrote. An iPhone puts U+200E before it in any language, and Android uses angle brackets.
_NOTES = (
    r"\A\u200e.*",
    r"\A[^\u200e\n]*\u200e.* omitted\Z",
    r"\u200e?<[^\W\d][^<>\n]{4,}>\Z",
    r"\A\S.*\.(jpe?g|png|webp|gif|mp[34]|opus|m4a|pdf|vcf|docx?|xlsx?|pptx?|zip) \([^()\n]+\)$",
    r"\A(null|This message was deleted|You deleted this message|Missed (voice|video) call)\.?\Z",
    r"\A(live )?location( shared|: https\S+)\Z",
    r"\APOLL:\n(?s:.*)",
)
_NOT_TYPED = "(?m)" + "|".join(_NOTES)


def recognises(start: str) -> bool:
    above, *entries = _STAMP.split(start)
    # A title may stand above a chat, but a text that quotes a few messages is not one.
    is_chat = not above.strip() or (above.strip().count("\n") < 2 and len(above) < 200 and len(entries) > 2)
    return is_chat and any(map(_SENDER.match, entries))


def read(file: InputFile) -> Iterator[Document]:
    before, *entries = _STAMP.split(file.text)
    if not entries:
        raise UserError(f"{file.name} is not a WhatsApp chat: no line begins with a date and a time.")
    file.leave_out(len(before.strip()), "character", of="text above the first message")
    file.leave_out(len(entries), "time stamp")
    for number, entry in enumerate(entries, 1):
        sender = _SENDER.match(entry)
        message, notes = re.subn(_NOT_TYPED, "", entry[sender.end() :].strip()) if sender else ("", 1)
        file.leave_out(notes, "note", of="attachments, calls and the like")
        if message := _DIRECTION_MARKS.sub("", message).strip():
            name = _DIRECTION_MARKS.sub("", sender[1]).lstrip("~").strip() if sender else ""
            yield Document(f"{file.short_name}, message {number}", message, name)
