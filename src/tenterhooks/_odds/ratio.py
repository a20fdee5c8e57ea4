"""One figure of the odds."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

# The normal quantile of a 95% interval.
_Z = 1.959964


class Ratio(Fraction):
    """A :class:`~fractions.Fraction` that prints at any size, and has error bars.

    It also takes a float's formats, as in ``f"{odds.success:.1%}"``. Arithmetic on it gives a
    plain Fraction.
    """

    __slots__ = ("_bars",)
    _bars: tuple[float, float]

    @property
    def low(self) -> float | Fraction:
        """The low end of a simulated figure's 95% interval. An exact figure is its own."""
        return getattr(self, "_bars", (self, self))[0]

    @property
    def high(self) -> float | Fraction:
        """The high end of a simulated figure's 95% interval. An exact figure is its own."""
        return getattr(self, "_bars", (self, self))[1]

    def __str__(self) -> str:
        # Decimal has no limit on the digits that it prints, and int has.
        top, bottom = Decimal(self.numerator), Decimal(self.denominator)
        return f"{top}" if bottom == 1 else f"{top}/{bottom}"

    def __repr__(self) -> str:
        if hasattr(self, "_bars"):
            return f"<Ratio about {self:.4g}, from {self.low:.4g} to {self.high:.4g}>"
        if self.denominator > 10**20:
            return f"<Ratio {self:.6g}...>"
        return f"Ratio({self.numerator}, {self.denominator})"

    def __format__(self, spec: str) -> str:
        return format(float(self) if set(spec) & set(".eEfFgG%") else str(self), spec)

    def __reduce__(self) -> tuple[Any, ...]:
        bars = {"_bars": self._bars} if hasattr(self, "_bars") else {}
        return Ratio, (self.numerator, self.denominator), (None, bars)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def share(hits: int, tries: int, *, sampled: bool) -> Ratio:
    """A probability. Sampled, it gets Wilson's interval, which holds up near 0 and 1."""
    ratio = Ratio(hits, tries)
    if sampled:
        middle = (hits + _Z**2 / 2) / (tries + _Z**2)
        reach = _Z * math.sqrt(hits * (tries - hits) / tries + _Z**2 / 4) / (tries + _Z**2)
        ratio._bars = (middle - reach if hits else 0.0, middle + reach if hits < tries else 1.0)
    return ratio


def mean(total: int, tries: int, squares: int | None) -> Ratio:
    """An average. Given the sum of the samples' squares, it gets the normal interval."""
    ratio = Ratio(total, tries)
    if squares is not None:
        variance = (squares - total**2 / tries) / (tries - 1) if tries > 1 else math.inf
        reach = _Z * math.sqrt(max(variance, 0) / tries)
        ratio._bars = (max(total / tries - reach, 0.0), total / tries + reach)
    return ratio
