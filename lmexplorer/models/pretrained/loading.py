"""Opening a pretrained model by its name on Hugging Face, or from a folder."""

from pathlib import Path

from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.pretrained import hub
from lmexplorer.models.pretrained.checkpoint import Checkpoint
from lmexplorer.models.pretrained.model import PretrainedModel
from lmexplorer.models.pretrained.names import HUB_PREFIX, split_hub_name
from lmexplorer.models.pretrained.reference import Reference


def load_pretrained(source: PathLike, monitor: Monitor) -> PretrainedModel:
    """Naming a model on Hugging Face asks for its download, unless it is on this computer already."""
    if str(source).startswith(HUB_PREFIX):
        name, wanted = split_hub_name(str(source))
        checkpoint = hub.downloaded(name, wanted)
        if checkpoint is None:
            checkpoint, monitor = hub.download(name, wanted, monitor.part(0, 0.9)), monitor.part(0.9, 1)
        revision = checkpoint.folder.name
    else:
        checkpoint = Checkpoint(Path(source), str(source))
        name, revision = checkpoint.folder.resolve().name, ""
    vocabulary = checkpoint.vocabulary
    return PretrainedModel(vocabulary, Reference.of(checkpoint, name, revision, monitor))
