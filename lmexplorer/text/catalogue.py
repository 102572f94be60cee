"""The corpora on offer: those that ship with the program, and those that are downloaded once."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import bundled
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.options import Reading, Split

FIRST = "sotu"
"""The key of the corpus that the window opens on."""

_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class CatalogueEntry:
    key: str
    title: str
    description: str
    licence: str = "MIT"
    credit: str = "Model-written for lmexplorer"
    reading: Reading = field(default_factory=Reading)
    split: Split = field(default_factory=Split)
    train: str | None = None
    """A file in `corpora`, a downloaded file, or "archive.zip/member". `dev` and `test` are the same."""
    dev: str | None = None
    test: str | None = None
    url: str = ""
    size: int = 0
    """The bytes to download."""
    sha256: dict[str, str] = field(default_factory=dict, hash=False)
    """The checksum of each file to download from `url`."""
    encodings: dict[str, str] = field(default_factory=dict, hash=False)
    """The encoding of any file in the archive for which it cannot be detected."""

    @property
    def remote(self) -> bool:
        return bool(self.url)

    @property
    def cached(self) -> bool:
        return self.remote and all((cache_folder() / name).is_file() for name in self.sha256)

    @property
    def needs_download(self) -> bool:
        return self.remote and not self.cached


@cache
def entries() -> tuple[CatalogueEntry, ...]:
    import tomllib

    listed = tomllib.loads((bundled("corpora") / "catalogue.toml").read_text("utf-8"))
    for values in listed.values():
        values["reading"] = Reading.parse(values.get("reading", {}))
        values["split"] = Split.parse(values.get("split", {}))
    return tuple(CatalogueEntry(key, **values) for key, values in listed.items())


def entry(key: str) -> CatalogueEntry:
    by_key = {entry.key: entry for entry in entries()}
    if key not in by_key:
        raise UserError(f"There is no corpus {key!r} in the catalogue. It has: {', '.join(by_key)}.")
    return by_key[key]


def cache_folder() -> Path:
    from lmexplorer.core.folders import own_folder

    return own_folder("cache") / "corpora"


def fetch(entry: CatalogueEntry, monitor: Monitor = SILENT) -> dict[str, Path]:
    """The entry's files by part ("train", "dev", "test"), downloaded first if need be."""
    parts = {part: name for part in ("train", "dev", "test") if (name := getattr(entry, part))}
    if not entry.remote:
        return {part: bundled("corpora") / name for part, name in parts.items()}
    progress = _DownloadProgress(entry, monitor)
    return {part: _download(entry, name, progress) for part, name in parts.items()}


@dataclass
class _DownloadProgress:
    """Stands in for the progress bar that pooch expects."""

    entry: CatalogueEntry
    monitor: Monitor
    done: int = 0
    """The bytes of the files that have arrived. `current` is of the one that is arriving."""
    current: int = 0
    total: int = 0
    """pooch sets this, and the entry's size is used instead."""

    def update(self, byte_count: int) -> None:
        self.current += byte_count
        share = min((self.done + self.current) / self.entry.size, 1)
        self.monitor.progress(share, f"Downloading {self.entry.title}")

    def reset(self) -> None:
        self.current = 0

    def close(self) -> None:
        self.done, self.current = self.done + self.current, 0


def _download(entry: CatalogueEntry, name: str, progress: _DownloadProgress) -> Path:
    import pooch
    import requests
    import truststore

    pooch.get_logger().setLevel("ERROR")
    file, _, member = name.partition("/")
    # A campus or company proxy signs with its own certificate, which only the system knows.
    truststore.inject_into_ssl()
    try:
        found = pooch.retrieve(
            entry.url + file,
            entry.sha256[file],
            fname=file,
            path=cache_folder(),
            processor=pooch.Unzip([member]) if member else None,
            downloader=pooch.HTTPDownloader(progress, chunk_size=1 << 16, timeout=_TIMEOUT_SECONDS),
        )
    except requests.HTTPError as error:
        cause = f"the server answered {str(error).partition(' for url')[0]}"
    except requests.exceptions.ChunkedEncodingError:
        cause = "the download was cut off. Try again"
    except requests.exceptions.SSLError:
        cause = "this computer does not trust the certificate of the server, or of a proxy on the way"
    except requests.RequestException:
        cause = "the server cannot be reached. Check the network and try again"
    except ValueError:
        cause = "what arrived does not match its checksum, and was thrown away. Try again"
    except OSError as error:
        cause = f"{cache_folder()} cannot be written ({error.strerror or error})"
    else:
        return Path(found[0] if member else found)
    finally:
        truststore.extract_from_ssl()
    raise UserError(f"Cannot download {entry.title}: {cause}.")
