"""Models from Hugging Face, kept in its usual cache. Only `download` uses the network."""

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.pretrained import checkpoint as files
from lmexplorer.models.pretrained.checkpoint import Checkpoint
from lmexplorer.models.pretrained.weight_cache import require_disk, require_room

# Small chunks by plain HTTP make progress steady, and cancelling prompt on a slow line.
_SETTINGS = {"DOWNLOAD_CHUNK_SIZE": 1 << 17, "HF_HUB_DISABLE_XET": True, "HF_HUB_DISABLE_TELEMETRY": True}
if sys.platform == "win32":
    # An ordinary account may make no links, and the library would ask its user to turn on Developer Mode.
    _SETTINGS["HF_HUB_DISABLE_SYMLINKS"] = True


def downloaded(name: str, revision: str | None = None) -> Checkpoint | None:
    """The model, if all its files are on this computer. Its folder is named after its revision."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, files.CONFIG, revision=revision)
    if isinstance(config, str):
        checkpoint = Checkpoint(Path(config).parent, name)
        with suppress(UserError):
            checkpoint.files()
            return checkpoint
    return None


def download(name: str, revision: str | None, monitor: Monitor) -> Checkpoint:
    """The small files come first, so that a model that cannot be used is refused before its weights."""
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from tqdm import tqdm

    arrived = total = 0
    digests: dict[str, str] = {}

    class Progress(tqdm):
        monitor_interval = 0

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(file=io.StringIO(), disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal arrived
            if total:
                arrived += int(n or 0)
            monitor.progress(min(arrived / max(total, 1), 1), f"Downloading {name}")

    Progress.set_lock(threading.RLock())  # tqdm's own is a semaphore, which a stopped worker would leak

    def fetch(file: str) -> Path | None:
        try:
            return Path(hf_hub_download(name, file, revision=revision, tqdm_class=Progress))
        except errors.RemoteEntryNotFoundError:
            return None

    def size_of(file: str) -> int | None:
        try:
            facts = get_hf_file_metadata(hf_hub_url(name, file, revision=revision))
        except errors.RemoteEntryNotFoundError:
            return None
        digests[file] = facts.etag or ""
        return facts.size or 0

    monitor.progress(0, f"Looking for {name}")
    with _failures_explained(name), _our_settings():
        if (config := fetch(files.CONFIG)) is None:
            raise UserError(f"Cannot use {name}: it has no {files.CONFIG}.")
        checkpoint, revision = Checkpoint(config.parent, name), config.parent.name
        require_room(checkpoint)
        if not fetch(files.TOKENIZER):
            for file in files.OLDER_TOKENIZER:
                fetch(file)
        _ = checkpoint.vocabulary
        if (size := size_of(files.WEIGHTS)) is not None:
            sizes = {files.WEIGHTS: size}
        else:
            fetch(files.SHARD_INDEX)
            sizes = {
                shard.name: size_of(shard.name) or 0
                for shard in checkpoint.weight_files
                if not shard.exists()
            }
        total = sum(sizes.values())
        require_disk(total, checkpoint.folder, name)
        monitor.notice(f"Downloading {name} ({formats.size(total)}) from huggingface.co, this once.")
        for file in sizes:
            if path := fetch(file):
                files.keep_digest(path, digests[file])
    return checkpoint


@contextmanager
def _our_settings() -> Iterator[None]:
    """A script that uses the library itself gets its own settings back."""
    from huggingface_hub import constants

    before = {name: getattr(constants, name) for name in _SETTINGS}
    vars(constants).update(_SETTINGS)
    try:
        yield
    finally:
        vars(constants).update(before)


@contextmanager
def _failures_explained(name: str) -> Iterator[None]:
    from huggingface_hub import constants, errors
    from huggingface_hub.utils import httpx

    try:
        yield
    except errors.GatedRepoError:
        cause = "its owner asks you to accept terms on huggingface.co, and to log in with `hf auth login`"
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        cause = "huggingface.co has no public model of that name"
    except errors.RevisionNotFoundError:
        cause = "it has no such revision"
    except errors.HfHubHTTPError as error:
        cause = f"huggingface.co answered {error.response.status_code} {error.response.reason_phrase}"
    except (errors.LocalEntryNotFoundError, errors.OfflineModeIsEnabled, httpx.HTTPError):
        cause = "huggingface.co cannot be reached. Check the network and try again"
        if constants.HF_HUB_OFFLINE:
            cause = "HF_HUB_OFFLINE is set"
    except OSError as error:
        cause = "the download was cut off. Try again"
        if error.strerror:
            cause = f"{constants.HF_HUB_CACHE} cannot be written ({error.strerror})"
    else:
        return
    raise UserError(f"Cannot download {name}: {cause}.")
