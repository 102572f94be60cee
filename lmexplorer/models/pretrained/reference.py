"""Which pretrained model is meant. A saved file or a worker gets this in place of the weights."""

import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.models.pretrained import hub, weight_cache
from lmexplorer.models.pretrained.checkpoint import Checkpoint
from lmexplorer.models.pretrained.names import HUB_PREFIX, split_hub_name, title_of
from lmexplorer.models.transformer.architecture import Architecture


@dataclass(frozen=True)
class Reference:
    name: str
    """OWNER/NAME on Hugging Face, or the last part of a folder's path."""
    revision: str
    """The commit on Hugging Face; empty for a folder."""
    checksum: str
    """Of its files, by which it is known again wherever they lie."""
    architecture: Architecture
    vocabulary_size: int
    start_token: int

    @classmethod
    def of(cls, checkpoint: Checkpoint, name: str, revision: str, monitor: Monitor) -> Self:
        layout, checksum = checkpoint.layout, weight_cache.cache_weights(checkpoint, monitor)
        return cls(name, revision, checksum, layout.architecture, layout.vocabulary_size, layout.start_token)

    @property
    def title(self) -> str:
        return title_of(self.name)

    @cached_property
    def shapes(self) -> weight_cache.Shapes:
        return weight_cache.weight_shapes(self.architecture, self.vocabulary_size)

    @property
    def weight_bytes(self) -> int:
        return weight_cache.byte_count(self.shapes)

    @property
    def is_cached(self) -> bool:
        return weight_cache.is_cached(self.checksum, self.shapes)

    def find(self, monitor: Monitor) -> bool:
        """Whether the weights are on this computer, where they are made ready. It downloads nothing."""
        if not self.is_cached and self.revision and (checkpoint := hub.downloaded(self.name, self.revision)):
            with suppress(UserError):
                self._take(checkpoint, monitor)
        return self.is_cached

    def missing(self) -> UserError:
        if self.revision:
            remedy = f"Download it by using {HUB_PREFIX}{self.name}@{self.revision} as the model once"
        else:
            remedy = "Use its folder as the model once"
        return UserError(f"The weights of {self.title} are not on this computer. {remedy}.")

    def download(self, monitor: Monitor) -> None:
        checkpoint = hub.downloaded(self.name, self.revision)
        self._take(
            checkpoint or hub.download(self.name, self.revision, monitor.part(0, 0.9)), monitor.part(0.9, 1)
        )

    def locate(self, folder: Path, monitor: Monitor) -> None:
        self._take(Checkpoint(folder, str(folder)), monitor)

    def _take(self, checkpoint: Checkpoint, monitor: Monitor) -> None:
        if (
            checkpoint.layout.architecture != self.architecture
            or weight_cache.cache_weights(checkpoint, monitor) != self.checksum
        ):
            raise checkpoint.refusal(f"it holds another model than {self.title}, or another revision of it")

    def state(self) -> Record:
        return asdict(self)

    @classmethod
    def restore(cls, state: Record) -> Self:
        values: Record = {**state, "architecture": Architecture(**state["architecture"])}
        reference = cls(**values)
        # These become parts of paths and addresses.
        if not re.fullmatch("[0-9a-f]{64}", reference.checksum):
            raise ValueError("a pretrained model's checksum is impossible")
        name, revision = reference.name, reference.revision
        if revision and split_hub_name(f"{name}@{revision}") != (name, revision):
            raise ValueError("a pretrained model's name is impossible")
        return reference
