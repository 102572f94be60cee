from lmexplorer.migration.typing_pane import upgrade_typing
from lmexplorer.topics.keyboard.state import TypingState


def test_only_the_words_that_are_still_in_the_text_stay_learned():
    old = {"text": "It’s Zoltan. Pasted", "learned": ["it's", "hunter2", "Zoltan", ".", "</s>"]}
    learned = TypingState(upgrade_typing(old)).learned
    assert (learned.tokens, learned.places) == (["it's", "Zoltan", "."], [[0, 4], [5, 11], [11, 12]])
