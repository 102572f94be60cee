"""What every part of the window is given: the session, workers, and ways to reach the other parts."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from lmexplorer.gui.jobs import JobPoller
from lmexplorer.project.session import Session
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import NextToken, Occurrences, Probability, WordProbability


class Services(QObject):
    explain = Signal(object)
    """Open "Why?" on a `Probability`, or on anything else with a `named_model` and a `working()`."""
    concordance = Signal(object)
    """Show the training lines behind `Occurrences` or of a word, a `Search`, or a keyword `OnBothSides`."""
    export = Signal(object)
    """Open the export dialog on a figure."""
    collect = Signal(object)
    """Add a figure to the report."""
    go = Signal(str)
    """Bring the page of this name to the front."""
    page_refreshed = Signal()
    """The page in sight is drawing itself anew, perhaps with another of its figures."""
    add_model = Signal(str)
    """Open the add-model form on this kind of model."""
    status = Signal(str)
    """Show a passing remark at the foot of the window."""

    def __init__(self, session: Session, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.session = session
        self.jobs = JobPoller(session.pool, self)

    def follow(self, key: object, corpus: Corpus | None = None) -> None:
        """Do what a click on a figure's key means everywhere. `corpus` is the one that the figure counts."""
        session = self.session
        if isinstance(key, Probability | WordProbability):
            self.explain.emit(key)
        elif isinstance(key, Occurrences):
            self.concordance.emit(replace(key, corpus=key.corpus or corpus))
        elif isinstance(key, NextToken) and (named_models := session.project.named_models()):
            vocabulary = (corpus or named_models[0].model).vocabulary
            context, tokenizer = session.project.context, key.tokenizer or vocabulary.tokenizer
            session.set_context(tokenizer.append(context, key.token))
