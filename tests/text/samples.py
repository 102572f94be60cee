"""A short story, to be saved in many ways."""

SENTENCES = [
    "The café by the harbour opened at six, long before the first of the fishing boats came in.",
    "Mr. Ashby didn't like the coffee there, but he liked the window.",
    "He sat down.",
    "From that seat he could see the bay, the lighthouse, and the road that climbed away to the north.",
    "Was anyone coming?",
    "Nobody had used the road since the bridge fell, and the naïve young waiter had stopped looking.",
    "One wet morning in spring a bicycle came over the top of the hill with its lamp still burning.",
    "It's my sister, said the old man, and he ordered a second cup.",
    "She had brought the bread, the newspaper and a letter that had been waiting for him since the autumn.",
]
PARAGRAPH_LIST = [" ".join(SENTENCES[start : start + 3]) for start in (0, 3, 6)]
PROSE = "\n\n".join(PARAGRAPH_LIST) + "\n"

MODES = ("words", "characters", "spaces")
PIECES = [
    *"aB .!?,'\"\n。”猫्कि\u0301\xa0\u200b\xad-_3",
    "<s>",
    "</s>",
    "<unk>",
    "Mr.",
    "the ",
    " The",
    "👍🏽",
    "\t",
]
