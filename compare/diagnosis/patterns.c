#include "compare/diagnosis/patterns.h"

#include <inttypes.h>

void fit_add(struct fit *fit, const struct sample *sample, long double predicted)
{
    long double offset = sample->actual - sample->golden;

    if (!is_measured(sample) || !isfinite(predicted))
        return;
    fit->errors += fabsl(offset);
    fit->residuals += fabsl(sample->actual - predicted);
    if (fit->count++)
        fit->offset_residuals += fabsl(offset - fit->last_offset);
    fit->last_offset = offset;
}

bool fit_convinces(const struct fit *fit, const struct clues *clues)
{
    if (most_are_wrong(clues))
        return FIT_GAIN_IF_MOST * fit->residuals < fit->errors;
    return FIT_GAIN_IF_SOME * fit->residuals < fit->errors &&
           fit->offset_residuals > FIT_GAIN_OVER_OFFSET * fit->residuals;
}

void say_box(const struct clues *clues, struct finding *finding)
{
    for (int axis = AXES - clues->grid.rank; axis < AXES; axis++) {
        struct extent extent = clues->box[axis];

        SAY(finding, "%s%s %" PRIu64, grid_axis_name(&clues->grid, axis),
            PLURAL(extent_length(extent)), extent.low);
        if (extent.high > extent.low)
            SAY(finding, " to %" PRIu64, extent.high);
        SAY(finding, "%s", axis < COLUMN ? ", " : "");
    }
}

uint64_t box_size(const struct clues *clues)
{
    return extent_length(clues->box[LAYER]) * extent_length(clues->box[ROW]) *
           extent_length(clues->box[COLUMN]);
}
