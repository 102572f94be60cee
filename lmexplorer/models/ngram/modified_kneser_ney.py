"""Modified Kneser-Ney (Chen and Goodman, 1998), as KenLM estimates it."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Field, setting
from lmexplorer.models.ngram.absolute import TUNE_HELP
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.kneser_ney import KneserNey
from lmexplorer.models.ngram.smoother import NgramSettings


@dataclass(frozen=True)
class ModifiedKneserNeySettings(NgramSettings):
    discounts: tuple[float, ...] | None = setting(
        None,
        "What is taken from counts of 1, of 2, and of 3 or more. Auto estimates three for each order from "
        "the counts of counts.",
        low=0,
        high=3,
    )
    tune: bool = setting(False, TUNE_HELP, label="Tune on dev", more=True)

    def check(self) -> None:
        super().check()
        if self.discounts and (len(self.discounts) != 3 or self.discounts[0] > 1 or self.discounts[1] > 2):
            raise UserError("discounts must be three numbers, of at most 1, 2 and 3.")


class ModifiedKneserNey(KneserNey):
    name = "modified-kneser-ney"
    title = "Modified Kneser-Ney"
    summary = "Kneser-Ney with separate discounts for n-grams seen once, twice and more often."
    # Three discounts take the place of the one, so these settings do not extend those of the parent.
    settings_type = ModifiedKneserNeySettings  # type: ignore[assignment]
    settings: ModifiedKneserNeySettings  # type: ignore[assignment]
    fallback: ClassVar[list[float]] = [0.5, 1, 1.5]

    def formula(self, at: Evidence, lower: Value) -> Value:
        one, two, more = self.parameters[at.n - 1]
        d1, d2, d3 = at.named(one, "D", "1"), at.named(two, "D", "2"), at.named(more, "D", "3+")
        taken = d1 * at.types_seen(1) + d2 * at.types_seen(2) + d3 * at.types_seen(3, or_more=True)
        freed = at.define(taken / at.total, "γ", remark="The mass that discounting frees.")
        return (at.count - at.by_count(0, d1, d2, d3)) / at.total + freed * lower

    def estimate_discounts(self, n1: int, n2: int, n3: int, n4: int) -> list[float] | None:
        if not (n1 and n2 and n3):
            return None
        # Dᵣ = r − (r + 1) Y Nᵣ₊₁ / Nᵣ, as in Chen and Goodman.
        y = n1 / (n1 + 2 * n2)
        discounts = [1 - 2 * y * n2 / n1, 2 - 3 * y * n3 / n2, 3 - 4 * y * n4 / n3]
        return discounts if min(discounts) > 0 else None

    @property
    def typed_discounts(self) -> list[float] | None:
        return list(self.settings.discounts or ()) or None

    def value_in_effect(self, name: str) -> Any:
        return self.parameters[-1] if name == "discounts" else super().value_in_effect(name)

    def part_of_setting(self, field: Field, index: int) -> Field:
        label = ("Discount 1", "Discount 2", "Discount 3+")[index]
        return replace(field, many=False, label=label, high=index + 1)
