"""The design's rule in exact arithmetic, written apart from the C code."""
import math
from fractions import Fraction

import numpy as np

# Exponent bits and fraction bits.
FLOATS = {"e4m3fn": (4, 3), "e5m2": (5, 2), "f16": (5, 10), "bf16": (8, 7), "f32": (8, 23),
          "f64": (11, 52)}
INTEGERS = [f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64)]
TYPES = [*INTEGERS, *FLOATS]


def width(kind):
    return 1 + sum(FLOATS[kind]) if kind in FLOATS else int(kind[1:])


def pack(kind, patterns):
    return np.array(patterns, f"<u{width(kind) // 8}")


def decode(kind, bits):
    """A Python int or float."""
    if kind in INTEGERS:
        return bits - (1 << width(kind)) if kind[0] == "i" and bits >> (width(kind) - 1) else bits
    if kind == "e4m3fn":
        exponent, fraction = bits >> 3 & 15, bits & 7
        size = (8 + fraction) * 2.0 ** (exponent - 10) if exponent else fraction / 512
        return math.nan if bits & 127 == 127 else -size if bits & 128 else size
    whole = {"e5m2": "f16", "bf16": "f32"}.get(kind, kind)
    widened = pack(whole, [bits << (width(whole) - width(kind))])
    return widened.view(f"<f{widened.itemsize}").item()


def ordinal(kind, number):
    """The number's position among the values of a float type, once rounded to it."""
    exponent_bits, fraction_bits = FLOATS[kind]
    lowest = 2 - 2 ** (exponent_bits - 1)
    exponent = max(lowest, math.frexp(number)[1] - 1) if number else lowest
    steps = round(abs(Fraction(number)) / Fraction(2) ** (exponent - fraction_bits))
    position = ((exponent - lowest) << fraction_bits) + steps
    return -position if number < 0 else position


def ulps(kinds, golden, output):
    if kinds[0] in INTEGERS:
        return abs(output - golden)
    narrower = min(kinds, key=lambda kind: FLOATS[kind][1])
    return abs(ordinal(narrower, output) - ordinal(narrower, golden))


def passes(kinds, golden, output, bounds, peak):
    if not (math.isfinite(golden) and math.isfinite(output)):
        return golden == output or (math.isnan(golden) and math.isnan(output))

    def bound(offset, factor, magnitude):
        """In double, as NumPy has it, wherever a double has the range."""
        offset, factor = bounds.get(offset, 0), bounds.get(factor, 0)
        rounded = offset + factor * float(magnitude)
        if 2.3e-308 < rounded < math.inf:
            return Fraction(rounded)
        return Fraction(offset) + Fraction(factor) * Fraction(magnitude)

    gap = abs(Fraction(output) - Fraction(golden))
    limit = max(bound("abs", None, 0), bound(None, "rel", abs(golden)), bound(None, "peak", peak),
                bound("atol", "rtol", abs(golden)))
    return gap <= limit or ("ulp" in bounds and ulps(kinds, golden, output) <= bounds["ulp"])
