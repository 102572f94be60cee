"""How far a share that was counted may be from the true one."""

_Z = 1.959963984540054  # for 95%


def wilson_interval(share: float, n: int) -> tuple[float, float]:
    """The ends of Wilson's 95% interval, for a share of `n` trials."""
    centre = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    reach = _Z * (share * (1 - share) / n + _Z**2 / (4 * n**2)) ** 0.5 / (1 + _Z**2 / n)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)
