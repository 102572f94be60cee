"""Names for the arrays that pass between layers."""

from typing import Any

from numpy.typing import NDArray

# The width varies with the size of the data, so the names say only what kind of number is meant.
Ints = NDArray[Any]
Floats = NDArray[Any]
Bools = NDArray[Any]
