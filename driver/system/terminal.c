#include "driver/system/terminal.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "driver/system/permanent.h"
#include "driver/system/text.h"

enum {
    MAX_PADDED_WIDTH = 100
};

void put_coloured(FILE *out, enum verdict verdict, const char *text)
{
    static const char *const colours[] = {"\033[32m", "\033[1;31m", "\033[1;33m"};
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool coloured = isatty(fileno(out)) && !(no_colour && no_colour[0]) &&
                    !(terminal && strcmp(terminal, "dumb") == 0);

    fputs(coloured ? colours[verdict] : "", out);
    put_text(out, text);
    fputs(coloured ? "\033[0m" : "", out);
}

void table_add(struct table *table, size_t count, const char *const cells[])
{
    struct strings *row = PUSH(*table);

    while (count > 0 && (!cells[count - 1] || !cells[count - 1][0])) /* Lines end without spaces. */
        count--;
    for (size_t i = 0; i < count; i++)
        strings_add(row, cells[i] ? cells[i] : "");
}

static void put_cell(FILE *out, char alignment, const char *text)
{
    for (enum verdict verdict = VERDICT_PASS; alignment == 'v' && verdict <= VERDICT_ERROR;
         verdict++) {
        if (strncmp(text, verdict_names[verdict], strlen(verdict_names[verdict])) == 0) {
            put_coloured(out, verdict, text);
            return;
        }
    }
    put_text(out, text);
}

void put_table(FILE *out, int indent, const char *alignment, struct table table)
{
    int *widths = permanent_array(strlen(alignment), sizeof *widths);

    EACH (row, table) {
        for (size_t column = 0; column < row->count; column++) {
            int width = text_width(row->items[column]);

            if (width > widths[column] && width <= MAX_PADDED_WIDTH)
                widths[column] = width;
        }
    }
    EACH (row, table) {
        int owed = indent;

        for (size_t column = 0; column < row->count; column++) {
            int width = text_width(row->items[column]);
            int spare = width < widths[column] ? widths[column] - width : 0;

            if (widths[column] == 0 && width == 0 && column > 0)
                continue;
            fprintf(out, "%*s", owed + (alignment[column] == 'r' ? spare : 0), "");
            put_cell(out, alignment[column], row->items[column]);
            owed = 2 + (alignment[column] == 'r' ? 0 : spare);
        }
        fputc('\n', out);
    }
}

void put_line(FILE *out, int indent, const char *label, const char *text)
{
    if (!text)
        return;
    fprintf(out, "%*s%s", indent, "", label);
    put_text(out, text);
    fputc('\n', out);
}

const char *count_cell(uint64_t count)
{
    return permanent_text(count_text(count, (char[COUNT_TEXT_SIZE]){0}));
}

const char *real_cell(double value)
{
    bool is_plain =
        fabs(value) < 1e6 ? fabs(value) >= 999.5 : fabs(value) < 1e10 && value == floor(value);

    return permanent_printf(is_plain ? "%.0f" : "%.3g", value);
}

const char *share_cell(double share)
{
    if (!isfinite(share))
        return "-";
    if (share >= 10)
        return permanent_printf(share < 1e5 ? "%.0fx" : "%.1ex", share);
    if (share > 0 && share < 0.001)
        return "<0.1%";
    /* Near the limit, rounding away from it keeps a pass and a failure apart. */
    if (share != 1 && fabs(share - 1) < 0.01)
        return permanent_printf(
            "%.1f%%", (share < 1 ? floor(1000 * share + 1e-10) : ceil(1000 * share - 1e-10)) / 10);
    return permanent_printf(share > 0 && share < 0.0995 ? "%.1f%%" : "%.0f%%", 100 * share);
}
