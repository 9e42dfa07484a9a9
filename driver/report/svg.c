/* A diagnosis's pictures as figures of the page. */
#include <math.h>

#include "driver/report/pictures.h"

/* In pixels. The histogram has a bar for equal values, the decades, and one for NaN. */
enum {
    MAP_PIXELS = 256,
    MIN_MAP_PIXELS = 48,
    BARS = HISTOGRAM_DECADES + 2,
    BAR_WIDTH = 30,
    BAR_HEIGHT = 150,
    TOP = 34,
    BASE = TOP + BAR_HEIGHT
};

/* Each run of cells is a stroke one cell thick, which takes the fewest bytes. */
static void put_level(FILE *out, const struct map_cells *cells, int level)
{
    fprintf(out, "<path class=l%d d=\"", level);
    for (size_t row = 0; row < cells->rows; row++) {
        size_t pen = 0;

        for (size_t column = 0; column < cells->columns; column++) {
            size_t start = column;

            while (column < cells->columns && cells->levels[row][column] == level)
                column++;
            if (column == start)
                continue;
            if (pen)
                fprintf(out, "m%zu 0h%zu", start - pen, column - start);
            else
                fprintf(out, "M%zu %zu.5h%zu", start, row, column - start);
            pen = column;
        }
    }
    fputs("\"/>", out);
}

void svg_put_map(FILE *out, const struct map_report *map)
{
    struct map_cells cells;

    if (!map_read(map, &cells))
        return;

    size_t scale = MAP_PIXELS / max_u64(cells.rows, cells.columns);
    fprintf(out,
            "<figure><figcaption>Where: %s</figcaption><svg class=map role=img "
            "aria-label=\"Map of the wrong values\" width=%zu height=%zu viewBox=\"0 0 %zu %zu\" "
            "preserveAspectRatio=none>",
            cells.caption, (size_t)max_u64(scale * cells.columns, MIN_MAP_PIXELS),
            (size_t)max_u64(scale * cells.rows, MIN_MAP_PIXELS), cells.columns, cells.rows);
    for (int level = 1; level < MAP_LEVELS; level++)
        put_level(out, &cells, level);
    fputs("</svg><div class=key>wrong:", out);
    for (int level = 1; level < MAP_LEVELS; level++)
        fprintf(out, " <i class=l%d></i>%s", level, map_level_names[level]);
    fputs("</div></figure>\n", out);
}

static void put_bar(FILE *out, int bar, double count, double tallest, bool is_wrong)
{
    int height = 3 + (int)((BAR_HEIGHT - 3) * log(fmax(count, 1)) / log(fmax(tallest, 2)));
    int thousands = (int)fmin(log10(fmax(count, 1) * 1.0005) / 3, 4);
    double shown = count / pow(1000, thousands);

    if (count < 1)
        return;
    fprintf(out, "<rect%s x=%d y=%d width=%d height=%d /><text x=%d y=%d>%.*f%.*s</text>",
            is_wrong ? " class=bad" : "", bar * BAR_WIDTH + 2, BASE - height, BAR_WIDTH - 4, height,
            bar * BAR_WIDTH + BAR_WIDTH / 2, BASE - height - 3,
            thousands && shown<9.95, shown, thousands> 0, &" kMGT"[thousands]);
}

static void put_axis(FILE *out, int first_decade, int limit_bar)
{
    fprintf(out, "<path d=\"M0 %dh%d\"/><text x=%d y=%d>0</text><text x=%d y=%d>NaN</text>", BASE,
            BARS * BAR_WIDTH, BAR_WIDTH / 2, BASE + 14, BARS * BAR_WIDTH - BAR_WIDTH / 2,
            BASE + 14);
    for (int i = 0; i < HISTOGRAM_DECADES - 1; i++) {
        int decade = first_decade + i;

        fprintf(out, "<text x=%d y=%d>", (i + 2) * BAR_WIDTH, BASE + 14);
        if (decade >= -1 && decade <= 2)
            fprintf(out, "%g</text>", pow(10, decade));
        else
            fprintf(out, "1e%d</text>", decade);
    }
    fprintf(out, "<path class=limit d=\"M%d 13V%d\"/><text x=%d y=10>limit</text>",
            limit_bar * BAR_WIDTH, BASE + 3, limit_bar * BAR_WIDTH);
}

void svg_put_histogram(FILE *out, const struct histogram_report *histogram)
{
    if (!histogram)
        return;

    bool absolute = histogram->absolute;
    int first_decade = (int)fmax(-9999, fmin(histogram->first_decade, 9999));
    int limit_bar = absolute ? 1 : 2 - first_decade;
    double counts[BARS] = {(double)histogram->equal}, tallest = 0;

    counts[BARS - 1] = (double)histogram->unmeasured;
    for (size_t i = 0; i < min_u64(histogram->decades.count, HISTOGRAM_DECADES); i++)
        counts[i + 1] = (double)histogram->decades.items[i];
    for (int bar = 0; bar < BARS; bar++)
        tallest = fmax(tallest, counts[bar]);
    fprintf(out,
            "<figure><figcaption>How far: values by %s</figcaption><svg class=bars role=img "
            "aria-label=\"Histogram of the errors\" width=%d viewBox=\"0 0 %d %d\">",
            absolute ? "absolute error" : "error, in multiples of the limit", BARS * BAR_WIDTH,
            BARS * BAR_WIDTH, BASE + 20);
    for (int bar = 0; bar < BARS; bar++)
        put_bar(out, bar, counts[bar], tallest, bar >= limit_bar);
    put_axis(out, first_decade, limit_bar);
    fputs("</svg><div class=key>Heights are logarithmic. Large counts are estimates.</div>"
          "</figure>\n",
          out);
}
