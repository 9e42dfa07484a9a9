#include "driver/report/baseline.h"

#include <math.h>
#include <string.h>

#include "driver/system/document.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"

/* In the order in which they are listed. */
enum change {
    NEW_FAILURE,
    VANISHED,
    UNCHECKED,
    TOLERANCE,
    CYCLES,
    INSTRUCTIONS,
    FIXED,
    ADDED,
    CHANGE_COUNT
};

static const struct {
    const char *key, *label;
} changes[CHANGE_COUNT] = {
    {"new_failures", "new failure"},
    {"vanished", "vanished"},
    {"no_longer_checked", "values no longer checked"},
    {"tolerance_grew", "uses more tolerance"},
    {"cycles", "cycles"},
    {"instructions", "instructions"},
    {"fixed", "fixed"},
    {"added", "added"},
};

struct nights {
    json_t *baseline;
    const double *max_drift;
    size_t figures_compared, over_limit;
    const char *first_over_limit;
};

static enum status index_by_name(const char *path, const json_t *benchmarks, json_t *earlier,
                                 struct error *error)
{
    json_t *benchmark;
    size_t position;

    if (!json_is_array(benchmarks))
        return TROUBLE(error, "%s: expected a report.json that lists \"benchmarks\", found none",
                       path);
    json_array_foreach (benchmarks, position, benchmark) {
        const char *name = get_text(benchmark, "name"), *verdict = get_text(benchmark, "verdict");

        if (!name[0] || strcmp(verdict, verdict_names[get_verdict(benchmark)]) != 0)
            return TROUBLE(error, "%s: benchmark %zu: expected a \"name\" and a \"verdict\"", path,
                           position + 1);
        if (json_object_get(earlier, name))
            return TROUBLE(error, "%s: the benchmark \"%s\" is listed twice", path, name);
        json_object_del(benchmark, "outputs"); /* Most of its size, and every check is forked. */
        json_object_set(earlier, name, benchmark);
    }
    return STATUS_OK;
}

enum status baseline_load(const char *path, json_t **earlier, struct error *error)
{
    json_t *report, *by_name;

    *earlier = NULL;
    TRY(document_load(path, "an earlier report.json", &report, error));
    by_name = json_object();

    enum status status = index_by_name(path, json_object_get(report, "benchmarks"), by_name, error);
    if (status == STATUS_OK)
        *earlier = json_incref(by_name);
    json_decref(by_name);
    json_decref(report);
    return status;
}

/* Records the member `key` of either side. */
static json_t *add_change(struct nights *nights, enum change change, const char *name,
                          const char *key, const json_t *before, const json_t *now)
{
    json_t *item = json_object();

    set_text(item, "name", name);
    json_object_set(item, "before", json_object_get(before, key));
    json_object_set(item, "now", json_object_get(now, key));
    json_array_append_new(list_at(nights->baseline, changes[change].key), item);
    return item;
}

/* A run that was cut short has counted only part of its work. */
static const json_t *finished_log(const json_t *benchmark)
{
    const json_t *log = json_object_get(benchmark, "log");

    return strcmp(get_text(log, "run"), "finished") == 0 ? log : NULL;
}

static void compare_figure(struct nights *nights, enum change change, const json_t *before,
                           const json_t *now)
{
    const char *key = changes[change].key, *name = get_text(now, "name");
    const json_t *old_log = finished_log(before), *new_log = finished_log(now);
    double old = (double)get_count(old_log, key), new = (double)get_count(new_log, key);
    bool is_lost = !json_object_get(new_log, key);

    if (!json_is_integer(json_object_get(old_log, key)) ||
        (is_lost && get_verdict(now) != VERDICT_PASS))
        return;
    nights->figures_compared++;
    if (old == new && !is_lost)
        return;

    json_t *item = add_change(nights, change, name, key, old_log, new_log);
    if (nights->max_drift && (is_lost || fabs(new - old) / old > *nights->max_drift)) {
        json_object_set_new(item, "over_limit", json_true());
        if (nights->over_limit++ == 0)
            nights->first_over_limit = permanent_printf("the %s of %s", key, name);
    }
}

static void compare_benchmark(struct nights *nights, const json_t *before, const json_t *now)
{
    const char *name = get_text(now, "name");
    bool passes = get_verdict(now) == VERDICT_PASS;
    bool passed = before && get_verdict(before) == VERDICT_PASS;
    double used = get_real(now, "tolerance_used");

    if (passes != (passed || !before))
        add_change(nights, passes ? FIXED : NEW_FAILURE, name, "verdict", before, now);
    else if (!before)
        add_change(nights, ADDED, name, "verdict", before, now);
    /* Errors far within the tolerance come and go with every change of compiler. */
    if (passes && passed && used >= 0.1 && used >= 2 * get_real(before, "tolerance_used"))
        add_change(nights, TOLERANCE, name, "tolerance_used", before, now);
    if (get_flag(before, "values_checked") && !get_flag(now, "values_checked"))
        add_change(nights, UNCHECKED, name, "verdict", before, now);
    compare_figure(nights, CYCLES, before, now);
    compare_figure(nights, INSTRUCTIONS, before, now);
}

static void apply_limit(const struct nights *nights, json_t *report)
{
    enum verdict verdict = get_verdict(report);

    set_real(nights->baseline, "max_drift", *nights->max_drift);
    if (nights->over_limit && verdict != VERDICT_ERROR)
        set_verdict(report, VERDICT_FAIL,
                    permanent_printf(
                        "%zu figure%s drifted by more than %g%% from the baseline, %s%s",
                        nights->over_limit, PLURAL(nights->over_limit), 100 * *nights->max_drift,
                        nights->over_limit > 1 ? "first " : "", nights->first_over_limit));
    if (!nights->figures_compared && verdict == VERDICT_PASS)
        set_verdict(report, VERDICT_ERROR,
                    "--max-drift had nothing to check: no benchmark has cycles in both reports");
}

void baseline_compare(json_t *report, const char *path, json_t *earlier, const double *max_drift)
{
    struct nights nights = {json_object(), max_drift};
    json_t *unseen = json_copy(earlier), *benchmark;
    const char *name;
    size_t position;

    set_text(nights.baseline, "path", path);
    for (int change = 0; change < CHANGE_COUNT; change++)
        list_at(nights.baseline, changes[change].key);
    json_array_foreach (json_object_get(report, "benchmarks"), position, benchmark) {
        compare_benchmark(&nights, json_object_get(earlier, get_text(benchmark, "name")),
                          benchmark);
        json_object_del(unseen, get_text(benchmark, "name"));
    }
    if (json_object_get(report, "shard")) /* The other shards have them. */
        json_object_clear(unseen);
    json_object_foreach (unseen, name, benchmark)
        add_change(&nights, VANISHED, name, "verdict", benchmark, NULL);
    json_decref(unseen);
    if (max_drift)
        apply_limit(&nights, report);
    json_object_set_new(report, "baseline", nights.baseline);
}

static void describe(enum change change, const json_t *item, char text[PLACE_SIZE])
{
    const char *before = get_text(item, "before"), *now = get_text(item, "now");

    if (change == TOLERANCE) {
        snprintf(text, PLACE_SIZE, "%s to %s", SHARE_CELL(item, "before"), SHARE_CELL(item, "now"));
    } else if (change != CYCLES && change != INSTRUCTIONS) {
        snprintf(text, PLACE_SIZE, "%s to %s", before[0] ? before : "absent",
                 now[0] ? now : "absent");
    } else {
        snprintf(text, PLACE_SIZE, "%s to %s", COUNT_CELL(item, "before"),
                 json_object_get(item, "now") ? COUNT_CELL(item, "now") : "none in the log");
        if (get_count(item, "before") && json_object_get(item, "now"))
            append(text, PLACE_SIZE, " (%+.3g%%)",
                   100 * (get_real(item, "now") / get_real(item, "before") - 1));
        append(text, PLACE_SIZE, "%s", get_flag(item, "over_limit") ? ", over the limit" : "");
    }
}

json_t *baseline_rows(const json_t *report)
{
    const json_t *baseline = json_object_get(report, "baseline"), *item;
    json_t *rows = json_array();
    size_t position;

    for (enum change change = 0; change < CHANGE_COUNT; change++) {
        json_array_foreach (json_object_get(baseline, changes[change].key), position, item) {
            char detail[PLACE_SIZE];

            describe(change, item, detail);
            TABLE_ROW(rows, changes[change].label, get_text(item, "name"), detail);
        }
    }
    return rows;
}

void baseline_print(FILE *out, const json_t *report)
{
    const json_t *baseline = json_object_get(report, "baseline");

    if (!baseline)
        return;

    json_t *rows = baseline_rows(report);
    fputs("since ", out);
    put_text(out, get_text(baseline, "path"));
    fputs(json_array_size(rows) ? ":\n" : ": no change\n", out);
    put_table(out, 2, "lll", rows);
    fputc('\n', out);
}
