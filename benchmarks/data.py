"""The texts that the benchmarks read, made ready in a temporary folder."""

import lzma
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import LMEXPLORER, Skipped, need_module, run


@dataclass
class Data:
    folder: Path | None
    scratch: Path
    repeats: int

    def file(self, name: str) -> Path:
        if not self.folder or not (self.folder / name).exists():
            raise Skipped(f"{name} is not in the data folder")
        return self.folder / name

    def treebank(self, part: str, for_kenlm: bool = False) -> Path:
        """lmplz refuses a literal <unk>, so for KenLM it is an ordinary word."""
        need_module("treebank")
        import treebank

        text = "".join(f"{line.strip()}\n" for line in treebank.penn[part].splitlines() if line.strip())
        path = self.scratch / f"treebank-{part}{'-kenlm' * for_kenlm}.txt"
        path.write_text(text.replace("<unk>", "UNKNOWN") if for_kenlm else text, "utf-8")
        return path

    def novels(self, tokenised: bool = False) -> Path:
        raw, tokens = self.scratch / "novels.txt", self.scratch / "novels-tokens.txt"
        if not raw.exists():
            raw.write_bytes(lzma.decompress(self.file("novels.txt.xz").read_bytes()))
        if tokenised and not tokens.exists():
            run(*LMEXPLORER, "tokenize", raw, stdout=tokens)
        return tokens if tokenised else raw
