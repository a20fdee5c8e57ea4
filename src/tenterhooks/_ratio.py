"""``Ratio``, one figure of the odds, and the arithmetic that produces figures quickly."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import TYPE_CHECKING, Any, NamedTuple, Self

# The normal quantile of a 95% interval.
_Z = 1.959964

_NO_TYPE = re.compile(r"(?:(.)?([<>^=]))?([-+ ]?)#?(0?)(\d*)([,_]?)", re.S)


class Ratio(Fraction):
    """A :class:`~fractions.Fraction` that prints at any size, and has error bars.

    It also takes a float's formats, as in ``f"{1 - odds.success:.1%}"``. Arithmetic on it gives
    a Ratio again, but one with no error bars. If some games were left unfinished, it prints as
    "about" a number, and so does whatever is worked out from it.
    """

    __slots__ = ("_bars", "_is_about")
    _bars: tuple[float, float]
    _is_about: bool

    @property
    def low(self) -> float | Fraction:
        """The low end of a simulated figure's 95% interval. An exact figure is its own.

        If games were left unfinished, a chance is at least this. A mean then has no bound.
        """
        return self._interval()[0]

    @property
    def high(self) -> float | Fraction:
        """The high end, as in :attr:`low`."""
        return self._interval()[1]

    def _interval(self) -> tuple[float | Fraction, float | Fraction]:
        usual = (-math.inf, math.inf) if is_about(self) else (self, self)
        return getattr(self, "_bars", usual)

    def __str__(self) -> str:
        return format(self, "")

    def __repr__(self) -> str:
        if hasattr(self, "_bars"):
            return f"<Ratio about {self:.4g}, from {self.low:.4g} to {self.high:.4g}>"
        if is_about(self):
            return f"<Ratio {self}>"
        if max(abs(self.numerator), self.denominator) > 10**20:
            return f"<Ratio {Decimal(self.numerator) / self.denominator:.6g}...>"
        return f"Ratio({self.numerator}, {self.denominator})"

    def __format__(self, spec: str, /) -> str:
        if not (parts := _NO_TYPE.fullmatch(spec.removesuffix("s"))):
            return format(float(self), spec)
        fill, align, sign, zero, width, group = parts.groups()
        if is_about(self):
            return format(f"about {self:{sign}.4g}", f"{fill or ' '}{align or '>'}{width}")
        # Decimal has no limit on the digits that it prints, and int has.
        digits = [Decimal(abs(self.numerator)), Decimal(self.denominator)][
            : 1 + (self.denominator > 1)
        ]
        text = "/".join(format(part, group and ",").replace(",", group) for part in digits)
        sign = "-" if self < 0 else sign.strip("-")
        fill, align = fill or zero or " ", align or ("=" if zero else ">")
        if align == "=":
            return sign + text.rjust(int(width or 0) - len(sign), fill)
        return format(sign + text, f"{fill}{align}{width}")

    def __reduce__(self) -> tuple[Any, ...]:
        marks = {name: getattr(self, name) for name in Ratio.__slots__ if hasattr(self, name)}
        return Ratio, (self.numerator, self.denominator), (None, marks)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    if not TYPE_CHECKING:

        def _closed(name: str) -> Callable[..., object]:
            def operate(*numbers: object) -> object:
                result = getattr(Fraction, name)(*numbers)
                if type(result) is not Fraction:
                    return result
                ratio = Ratio(result)
                if any(map(is_about, numbers)):
                    ratio._is_about = True
                return ratio

            return operate

        __add__, __radd__ = _closed("__add__"), _closed("__radd__")
        __sub__, __rsub__ = _closed("__sub__"), _closed("__rsub__")
        __mul__, __rmul__ = _closed("__mul__"), _closed("__rmul__")
        __truediv__, __rtruediv__ = _closed("__truediv__"), _closed("__rtruediv__")
        __mod__, __rmod__ = _closed("__mod__"), _closed("__rmod__")
        __pow__, __rpow__ = _closed("__pow__"), _closed("__rpow__")
        __neg__, __pos__, __abs__ = _closed("__neg__"), _closed("__pos__"), _closed("__abs__")
        __round__ = _closed("__round__")
        del _closed


def is_about(number: object) -> bool:
    """Say whether a figure leaves out some games, which were not followed to their end."""
    return hasattr(number, "_is_about")


@Rational.register
class _InLowestTerms(NamedTuple):
    """A fraction known to be in lowest terms. ``Fraction`` copies one without reducing it."""

    numerator: int
    denominator: int


class RawRatio(NamedTuple):
    """A fraction that is not in lowest terms, because reducing thousands of digits is slow."""

    numerator: int
    denominator: int
    # The 95% interval of a simulated figure.
    bars: tuple[float, float] | None = None
    # If known, a small number that has every prime factor of the denominator.
    primes: int = 0
    # Whether it leaves out some games, which were not followed to their end.
    is_about: bool = False

    def __float__(self) -> float:
        return self.numerator / self.denominator

    def ratio(self) -> Ratio:
        top, bottom, common = self.numerator, self.denominator, self.primes
        while common and top and (common := math.gcd(math.gcd(top, common**2), bottom)) > 1:
            top, bottom = top // common, bottom // common
        ratio = Ratio(_InLowestTerms(top, bottom)) if common == 1 else Ratio(top, bottom)  # type: ignore[call-overload]
        if self.bars is not None:
            ratio._bars = self.bars
        if self.is_about:
            ratio._is_about = True
        return ratio


def as_chance(share: RawRatio, unfinished: RawRatio) -> Ratio:
    """Convert a chance. Any games that are unfinished could only add to it."""
    if not unfinished.numerator:
        return share.ratio()
    bars = float(share), float(share) + float(unfinished)
    return share._replace(bars=bars, is_about=True).ratio()


def as_estimate(figure: RawRatio, unfinished: RawRatio) -> Ratio:
    """Convert a figure such as a mean, for which any games that are unfinished give no bounds."""
    return figure._replace(is_about=bool(unfinished.numerator)).ratio()


def sampled_ratio(hits: int, tries: int) -> RawRatio:
    """Estimate a probability, with Wilson's interval, which stays sound near 0 and 1."""
    middle = (hits + _Z**2 / 2) / (tries + _Z**2)
    reach = _Z * math.sqrt(hits * (tries - hits) / tries + _Z**2 / 4) / (tries + _Z**2)
    low, high = middle - reach if hits else 0.0, middle + reach if hits < tries else 1.0
    return RawRatio(hits, tries, (low, high))


def sum_of_chances(parts: Iterable[RawRatio], games: int | None) -> RawRatio:
    """Add up the chances of events that exclude each other."""
    share = weighted((1, part) for part in parts)
    return share if games is None else sampled_ratio(share.numerator, games)


def mean(parts: Iterable[tuple[Any, RawRatio]], games: int | None) -> RawRatio:
    """Average numbers by their chances. A simulated mean gets the normal interval."""
    numbers = [
        (number if type(number) is int else Fraction(number), part) for number, part in parts
    ]
    average = weighted(numbers)
    if games is None:
        return average
    spread = sum(part.numerator * float(number - float(average)) ** 2 for number, part in numbers)
    reach = _Z * math.sqrt(spread / (games - 1) / games) if games > 1 else math.inf
    floor = 0.0 if min(number for number, _ in numbers) >= 0 else -math.inf
    return average._replace(bars=(max(float(average) - reach, floor), float(average) + reach))


def weighted(parts: Iterable[tuple[int | Fraction, RawRatio]]) -> RawRatio:
    """Add up fractions, each times a number. It is quickest if their denominators are similar."""
    hits, tries, primes = 0, 1, 1
    for times, (top, bottom, _, own, _) in parts:
        primes = math.lcm(primes, own, times.denominator)
        top, bottom = top * times.numerator, bottom * times.denominator
        if bottom != tries:
            common = math.gcd(bottom, tries)
            ours, theirs = bottom // common, tries // common
            hits, top, tries = hits * ours, top * theirs, tries * ours
        hits += top
    return RawRatio(hits, tries, None, primes)


def whole_weights(shares: Iterable[RawRatio]) -> list[int]:
    """Return the smallest whole numbers in the same proportion as these fractions."""
    shares = list(shares)
    total = math.lcm(*{share.denominator: None for share in shares})
    weights = [share.numerator * (total // share.denominator) for share in shares]
    common = math.gcd(*reversed(weights))
    return [weight // common for weight in weights]
