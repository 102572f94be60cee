"""Keystrokes saved by Presage, counted as our simulator counts them.

The texts hold small letters and spaces, a sentence a line.
It needs Presage's library and its text2ngram program (Debian: presage, libpresage-dev).
"""

import ctypes
import ctypes.util
import re
import subprocess
import tempfile
from itertools import takewhile
from pathlib import Path

# Presage's stock predictors and weights, with learning on and no suggestion repeated.
NGRAMS = """<{name}><PREDICTOR>SmoothedNgramPredictor</PREDICTOR><LOGGER>ERROR</LOGGER>
<DBFILENAME>{file}</DBFILENAME><DELTAS>0.01 0.1 0.89</DELTAS><LEARN>{learn}</LEARN>
<DatabaseConnector><LOGGER>ERROR</LOGGER></DatabaseConnector></{name}>"""
CONFIG = """<Presage>
<PredictorRegistry><PREDICTORS>Corpus User DefaultRecencyPredictor</PREDICTORS></PredictorRegistry>
<ContextTracker><ONLINE_LEARNING>yes</ONLINE_LEARNING></ContextTracker>
<Selector><SUGGESTIONS>{suggestions}</SUGGESTIONS><REPEAT_SUGGESTIONS>no</REPEAT_SUGGESTIONS></Selector>
<Predictors>{predictors}</Predictors></Presage>"""


def presage_savings(train: Path, text: str, suggestions: int = 5) -> float:
    """A letter, a space and a selection cost one key each, and a selection adds the space or line break."""
    library = ctypes.CDLL(ctypes.util.find_library("presage") or "libpresage.so")
    past, future = ctypes.create_string_buffer(len(text.encode()) + 1), ctypes.create_string_buffer(1)
    stream = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(lambda buffer: buffer)
    presage = ctypes.c_void_p()

    def offered(typed: str) -> list[bytes]:
        past.value, words = typed.encode(), ctypes.POINTER(ctypes.c_char_p)()
        if library.presage_predict(presage, ctypes.byref(words)):
            raise RuntimeError("Presage could not predict")
        found = list(takewhile(bool, words))
        library.presage_free_string_array(words)
        return found

    with tempfile.TemporaryDirectory() as folder:
        corpus, user, config = (Path(folder, name) for name in ("corpus.db", "user.db", "presage.xml"))
        for order in "123":
            command = ["text2ngram", "-n", order, "-l", "-f", "sqlite", "-o", str(corpus), str(train)]
            subprocess.run(command, check=True, capture_output=True)
        predictors = NGRAMS.format(name="Corpus", file=corpus, learn="false")
        predictors += NGRAMS.format(name="User", file=user, learn="true")
        config.write_text(CONFIG.format(suggestions=suggestions, predictors=predictors), "utf-8")
        if library.presage_new_with_config(
            stream, past, stream, future, bytes(config), ctypes.byref(presage)
        ):
            raise RuntimeError("Presage could not start")
        keys = 0
        for word in re.finditer(r"(\S+)\s?", text):
            places = range(*word.span(1))
            taken = next((at for at in places if word[1].encode() in offered(text[:at])), None)
            keys += len(word[0]) if taken is None else taken - word.start() + 1
        library.presage_free(presage)
    return 1 - keys / len(text)
