"""How a pretrained model is named, and the models on offer. It imports nothing heavy."""

import re
from dataclasses import dataclass
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike

HUB_PREFIX = "hf:"
_WORD = r"[A-Za-z0-9][A-Za-z0-9_.-]*"
_HUB_NAME = re.compile(rf"(?P<name>{_WORD}(?:/{_WORD})?)(?:@(?P<revision>{_WORD}))?")


@dataclass(frozen=True)
class OfferedModel:
    name: str
    title: str
    parameters: int
    size: int
    """The bytes to download."""
    licence: str
    description: str


OFFERED = (
    OfferedModel(
        "openai-community/gpt2",
        "GPT-2",
        124_439_808,
        549_461_092,
        "MIT",
        "OpenAI, 2019. The usual model in studies of reading times.",
    ),
    OfferedModel(
        "distilbert/distilgpt2",
        "DistilGPT-2",
        81_912_576,
        354_180_431,
        "Apache 2.0",
        "Hugging Face, 2019. Half of GPT-2's layers: faster, and a little worse.",
    ),
    OfferedModel(
        "HuggingFaceTB/SmolLM2-135M",
        "SmolLM2-135M",
        134_515_008,
        271_165_812,
        "Apache 2.0",
        "Hugging Face, 2024. Llama's layout, trained on far more text.",
    ),
)


def is_pretrained_name(path: PathLike) -> bool:
    """Whether this names a model on Hugging Face, or a folder."""
    return str(path).startswith(HUB_PREFIX) or Path(path).is_dir()


def split_hub_name(typed: str) -> tuple[str, str | None]:
    """The name and any revision in hf:OWNER/NAME@REVISION, or in the address of the model's page."""
    bare = typed.strip().removeprefix(HUB_PREFIX).removeprefix("https://").removeprefix("huggingface.co/")
    found = _HUB_NAME.fullmatch(bare.rstrip("/"))
    if not found or ".." in bare or "--" in bare:
        raise UserError(f"{typed!r} is not a model's name on Hugging Face, such as hf:{OFFERED[0].name}.")
    return found["name"], found["revision"]


def label_of(path: PathLike) -> str:
    """What to call the model of a file, a folder or a name on Hugging Face."""
    if str(path).startswith(HUB_PREFIX):
        return title_of(split_hub_name(str(path))[0])
    return Path(path).name


def title_of(name: str) -> str:
    return next((each.title for each in OFFERED if each.name == name), name.rpartition("/")[2])
