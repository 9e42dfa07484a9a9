/*
 * The skim for one type, included by screen.h. It finds whether any value is beyond the limits
 * that skim.c sets, and sums the squared gaps. It never divides, and counts ULPs in the type's own
 * width. A vector of a narrow type is split into PARTS vectors of reals, in any order.
 */
#define PARTS (WIDTH / BITS)
#define NARROW(name) JOIN(name, BITS)
#define BITS_INTS NARROW(ints)
#define BITS_WORDS NARROW(words)
#define BITS_WORD JOIN(JOIN(uint, BITS), _t)
#define BITS_NO_SIGN JOIN(JOIN(INT, BITS), _MAX)

#ifdef SMALL_FLOAT
#define BIAS SECOND_OF(SMALL_FLOAT)
#else
#define BIAS 0
#endif
#define IS_BF16 (BIAS == 127)
#define IS_E4M3FN (BIAS == 7)
/* e4m3fn is read as if it were half precision, whose exponents make it this much smaller. */
#define UNIT ((NUMBER)(IS_E4M3FN ? 0x1p-8 : 1))

/* Each step of a sum waits for the one before, so the loop takes two vectors of reals or more. */
#define VECTORS_A_TURN (PARTS == 1 ? 2 : 1)

/* A 64-bit maximum is slow, so those steps are tested as they come. */
INLINE BITS_WORDS FN(note_steps)(BITS_WORDS worst, BITS_WORDS steps, BITS_WORD limit)
{
    return BITS == 64 ? worst | (BITS_WORDS)(steps > limit) : NARROW(max_words)(steps, worst);
}

#ifdef INTEGER
INLINE BITS_WORDS FN(steps)(BITS_INTS expected, BITS_INTS found)
{
    return IS_SIGNED ? NARROW(signed_distance)(expected, found)
                     : NARROW(distance)((BITS_WORDS)expected, (BITS_WORDS)found);
}

/* Stays in integers. It gives up at any gap from a golden that is small enough to need a quotient.
 */
INLINE bool FN(skim_in_integers)(const struct skim_limits *limits, const STORED *golden,
                                 const STORED *actual, size_t count, double *sum)
{
    const BITS_WORD ulps = (BITS_WORD)min_u64(limits->ulps, (BITS_WORD)-2);
    /* Subtracting 1 makes a golden of 0 the largest. */
    const BITS_WORD spared = limits->mode == SKIM_SPARING_ZEROS;
    const BITS_WORD least = (BITS_WORD)min_u64(limits->safe_golden - spared, (BITS_WORD)-1);
    BITS_WORDS max_steps = {0}, doubtful = {0};
    words32 squares = {0};

    if (limits->safe_golden - spared > least)
        return false;
    for (size_t at = 0; at < count; at += VECTOR_BYTES / sizeof(STORED)) {
        BITS_INTS expected, found;

        memcpy(&expected, golden + at, sizeof expected);
        memcpy(&found, actual + at, sizeof found);

        BITS_WORDS steps = FN(steps)(expected, found);
        BITS_WORDS magnitude = (BITS_WORDS)(IS_SIGNED ? NARROW(absolute)(expected) : expected);

        max_steps = FN(note_steps)(max_steps, steps, ulps);
        doubtful |= steps & (BITS_WORDS)(magnitude - spared < least);
        squares += small_squares((words16)steps, BITS);
    }
    *sum = 0;
    for (int lane = 0; lane < LANES32; lane++)
        *sum += squares[lane];
    return !any_set((ints8)((max_steps > ulps) | (doubtful != 0)));
}
#endif

/* One vector from each side. `steps` orders the pairs by their distance in ULPs. */
struct FN(parts) {
    REALS gaps[PARTS], magnitudes[PARTS];
    BITS_WORDS steps;
};

/* The flags are constants wherever these functions are inlined, and drop the code they guard. */
INLINE void FN(split)(const STORED *golden, const STORED *actual, enum skim_mode mode,
                      bool across_zero, BITS_WORD step_offset, struct FN(parts) * parts)
{
    BITS_INTS expected, found;

    memcpy(&expected, golden, sizeof expected);
    memcpy(&found, actual, sizeof found);
#ifdef INTEGER
    (void)across_zero, (void)step_offset;
    parts->steps = FN(steps)(expected, found);
    expected = IS_SIGNED ? NARROW(absolute)(expected) : expected;
    /* The largest magnitude stands in for 0. That is cheaper than masking each part. */
    if (PARTS > 1 && mode == SKIM_SPARING_ZEROS)
        expected |= expected == 0;
    UNROLLED for (int part = 0; part < PARTS; part++)
    {
        parts->magnitudes[part] = FN(to_reals)((WORDS)slice((words8)expected, BITS, part));
        parts->gaps[part] = FN(small_to_reals)((WORDS)slice((words8)parts->steps, BITS, part));
    }
#else
    (void)mode;
    if (across_zero) { /* Mirror the pairs whose golden is negative. */
        found ^= expected & ~BITS_NO_SIGN;
        expected &= BITS_NO_SIGN;
        parts->steps = NARROW(signed_distance)(expected, NARROW(ordinal)(found));
    } else { /* Finite values of unequal signs come out at least 2^fraction_bits apart. */
        parts->steps = (BITS_WORDS)found - (BITS_WORDS)expected + step_offset;
    }
    if (IS_E4M3FN) /* Its NaN would read as a number, so it counts as too many steps. */
        parts->steps |= (BITS_WORDS)((BITS_INTS)NARROW(max_words)(
                                         (BITS_WORDS)expected, (BITS_WORDS)found & BITS_NO_SIGN) ==
                                     BITS_NO_SIGN);

    REALS sides[2][PARTS];
#ifdef NATIVE_FLOAT
    sides[0][0] = (REALS)expected;
    sides[1][0] = (REALS)found;
#else
    split_floats((words16)expected, BITS, BIAS, sides[0]);
    split_floats((words16)found, BITS, BIAS, sides[1]);
#endif
    UNROLLED for (int part = 0; part < PARTS; part++)
    {
        parts->magnitudes[part] = across_zero ? sides[0][part] : MAGNITUDE(sides[0][part]);
        parts->gaps[part] = MAGNITUDE(sides[1][part] - sides[0][part]);
    }
#endif
}

/* Its sign bit is clear only if gap / divisor, once rounded, is at most the limit. */
INLINE INTS FN(exceeds)(const struct quotient_limit *limit, REALS gap, REALS divisor)
{
    /* Scaling both sides keeps products of bfloat16's tiniest values from underflowing. */
    const NUMBER scale = IS_BF16 ? 0x1p44F : 1;
    REALS room =
        WIDE(multiply_subtract)((REALS){0} + (NUMBER)limit->most * scale, divisor, gap * scale);

    /* Wide values seldom tie with the limit, so those that only round down to it are refused. */
    if (BITS < 32)
        room = WIDE(multiply_add)((REALS){0} + (NUMBER)limit->rounding * scale, divisor, room);
    return (INTS)room;
}

INLINE bool FN(skim_with)(const struct skim_limits *limits, const STORED *golden,
                          const STORED *actual, size_t count, double *sum, enum skim_mode mode,
                          bool across_zero)
{
#ifdef INTEGER
    const bool is_float = false;
#else
    const bool is_float = true;
#endif
    const BITS_WORD ulps = (BITS_WORD)min_u64(limits->ulps, (BITS_WORD)-2);
    /* Adding this to a signed number of steps leaves one unsigned limit to test. */
    const BITS_WORD step_offset = is_float && !across_zero ? ulps : 0;
    const bool masks_zeros =
        mode == SKIM_EACH_SHARE || (mode == SKIM_SPARING_ZEROS && (is_float || PARTS == 1));
    const NUMBER offset = (NUMBER)limits->offset * UNIT, slope = (NUMBER)limits->slope;
    const NUMBER safe_gap = (NUMBER)limits->safe_gap * UNIT;
    const size_t width = VECTOR_BYTES / sizeof(STORED);
    REALS squares[2] = {{0}}, max_gap = {0};
    BITS_WORDS max_steps = {0};
    INTS beyond = {0}; /* Negative where a quotient was too large. */

    for (size_t at = 0; at < count; at += VECTORS_A_TURN * width) {
        UNROLLED for (size_t vector = 0; vector < VECTORS_A_TURN; vector++)
        {
            size_t first = at + vector * width;
            struct FN(parts) parts;

            FN(split)(golden + first, actual + first, mode, across_zero, step_offset, &parts);
            max_steps = FN(note_steps)(max_steps, parts.steps, (BITS_WORD)(ulps + step_offset));
            UNROLLED for (size_t part = 0; part < PARTS; part++)
            {
                REALS gap = parts.gaps[part], magnitude = parts.magnitudes[part];
                INTS relative = FN(exceeds)(&limits->relative, gap, magnitude);
                size_t turn = (vector + part) % 2;

                squares[turn] = WIDE(multiply_add)(gap, gap, squares[turn]);
                max_gap = is_float ? WIDE(max)(gap, max_gap) : max_gap;
                beyond |= masks_zeros ? relative & (INTS) - (WORDS)magnitude : relative;
                if (mode == SKIM_EACH_SHARE)
                    beyond |= (INTS)(safe_gap - gap) &
                              FN(exceeds)(&limits->share, gap, offset + slope * magnitude);
            }
        }
    }
    *sum = WIDE(sum)(squares[0] + squares[1]) / (UNIT * UNIT);
    return isfinite(*sum) &&
           !any_set((ints8)(max_steps > (BITS_WORD)(ulps + step_offset)) |
                    (ints8)((beyond < 0) | (max_gap > (NUMBER)limits->gap * UNIT)));
}

INLINE bool FN(skim_in)(enum skim_mode mode, const struct skim_limits *limits, const void *golden,
                        const void *actual, size_t count, double *squares)
{
#ifndef INTEGER
    if (BITS == 8 || limits->across_zero) /* In 8 bits, many small values are 0 of either sign. */
        return FN(skim_with)(limits, golden, actual, count, squares, mode, true);
#endif
    return FN(skim_with)(limits, golden, actual, count, squares, mode, false);
}

static TARGET bool FN(skim)(const struct skim_limits *limits, const void *golden,
                            const void *actual, size_t count, double *squares)
{
#ifdef INTEGER
    if (limits->safe_golden && FN(skim_in_integers)(limits, golden, actual, count, squares))
        return true;
#endif
    if (limits->mode == SKIM_PLAINLY)
        return FN(skim_in)(SKIM_PLAINLY, limits, golden, actual, count, squares);
    if (limits->mode == SKIM_SPARING_ZEROS)
        return FN(skim_in)(SKIM_SPARING_ZEROS, limits, golden, actual, count, squares);
    return FN(skim_in)(SKIM_EACH_SHARE, limits, golden, actual, count, squares);
}

#undef BIAS
