#include "driver/system/terminal.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "driver/system/text.h"

enum {
    MAX_COLUMNS = 64,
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

void table_add(json_t *rows, size_t count, const char *const cells[])
{
    json_t *row = json_array();

    while (count > 0 && (!cells[count - 1] || !cells[count - 1][0])) /* Lines end without spaces. */
        count--;
    for (size_t i = 0; i < count; i++)
        if (cells[i])
            json_array_append_new(row, json_text(cells[i]));
    json_array_append_new(rows, row);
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

void put_table(FILE *out, int indent, const char *alignment, json_t *rows)
{
    size_t columns = strnlen(alignment, MAX_COLUMNS), line;
    int widths[MAX_COLUMNS] = {0};
    json_t *row;

    json_array_foreach (rows, line, row) {
        for (size_t column = 0; column < min_u64(columns, json_array_size(row)); column++) {
            int width = text_width(json_string_value(json_array_get(row, column)));

            if (width > widths[column] && width <= MAX_PADDED_WIDTH)
                widths[column] = width;
        }
    }
    json_array_foreach (rows, line, row) {
        int owed = indent;

        for (size_t column = 0; column < min_u64(columns, json_array_size(row)); column++) {
            const char *text = json_string_value(json_array_get(row, column));
            int width = text_width(text),
                spare = width < widths[column] ? widths[column] - width : 0;

            fprintf(out, "%*s", owed + (alignment[column] == 'r' ? spare : 0), "");
            put_cell(out, alignment[column], text);
            owed = 2 + (alignment[column] == 'r' ? 0 : spare);
        }
        fputc('\n', out);
    }
    json_decref(rows);
}

const char *count_cell(const json_t *object, const char *key, char text[FIGURE_SIZE])
{
    return json_object_get(object, key) ? count_text(get_count(object, key), text) : "-";
}

const char *real_cell(const json_t *object, const char *key, char text[FIGURE_SIZE])
{
    double value = get_real(object, key);
    bool is_plain =
        fabs(value) < 1e6 ? fabs(value) >= 999.5 : fabs(value) < 1e10 && value == floor(value);

    snprintf(text, FIGURE_SIZE, is_plain ? "%.0f" : "%.3g", value);
    return json_object_get(object, key) ? text : "-";
}

const char *share_cell(const json_t *object, const char *key, char text[FIGURE_SIZE])
{
    double share = get_real(object, key);

    if (!json_object_get(object, key) || !isfinite(share))
        return "-";
    if (share >= 10)
        snprintf(text, FIGURE_SIZE, share < 1e5 ? "%.0fx" : "%.1ex", share);
    else if (share > 0 && share < 0.001)
        return "<0.1%";
    else
        snprintf(text, FIGURE_SIZE, share > 0 && share < 0.0995 ? "%.1f%%" : "%.0f%%", 100 * share);
    return text;
}
