#include "driver/report/words.h"

#include <inttypes.h>

enum {
    MAX_NAMES = 8
};

const char *verdict_word(const struct benchmark_report *benchmark)
{
    return is_known_failure(benchmark) ? "known failure"
                                       : verdict_names[benchmark->judgement.verdict];
}

static const char *names_among(struct strings names, uint64_t total)
{
    names.count = min_u64(names.count, MAX_NAMES);
    return total > names.count ? permanent_printf("%s and %" PRIu64 " more",
                                                  strings_joined(names, ", "), total - names.count)
                               : strings_joined(names, ", ");
}

const char *some_names(struct strings names)
{
    return names_among(names, names.count);
}

static void add_each(struct strings *list, struct strings more)
{
    EACH (item, more)
        if (!strings_have(*list, *item))
            strings_add(list, *item);
}

struct strings check_caveats(const struct check_report *check)
{
    struct strings caveats = {0};

    add_each(&caveats, check->notes);
    if (check->outliers)
        strings_add(&caveats, permanent_printf("%" PRIu64 " outlier%s excused", check->outliers,
                                               PLURAL(check->outliers)));
    if (check->excluded_count)
        strings_add(&caveats, permanent_printf("excluded: %s", names_among(check->excluded,
                                                                           check->excluded_count)));
    return caveats;
}

struct strings benchmark_caveats(const struct benchmark_report *benchmark)
{
    struct strings caveats = {0};

    if (benchmark->flaky)
        strings_add(&caveats, permanent_printf("flaky: %s", benchmark->flaky));
    add_each(&caveats, benchmark->notes);
    EACH (check, benchmark->outputs)
        add_each(&caveats, check_caveats(check));
    return caveats;
}

struct strings shared_caveats(const struct suite_report *suite)
{
    struct strings shared = {0};

    if (suite->benchmarks.count > 1)
        shared = benchmark_caveats(suite->benchmarks.items);
    for (size_t i = 1; i < suite->benchmarks.count && shared.count; i++) {
        struct strings own = benchmark_caveats(&suite->benchmarks.items[i]), before = shared;

        shared.count = 0;
        EACH (caveat, before)
            if (strings_have(own, *caveat))
                shared.items[shared.count++] = *caveat;
    }
    return shared;
}

struct strings own_caveats(const struct benchmark_report *benchmark, struct strings shared)
{
    struct strings all = benchmark_caveats(benchmark), own = {0};

    EACH (caveat, all)
        if (!strings_have(shared, *caveat))
            strings_add(&own, *caveat);
    return own;
}

const char *summary_line(const struct suite_report *suite)
{
    const struct summary_report *summary = &suite->summary;
    uint64_t errors = summary->verdicts[VERDICT_ERROR], known = summary->known_failures;
    uint64_t unchecked = summary->values_not_checked;
    char line[2 * MESSAGE_SIZE] = "";

    append(line, sizeof line, "%" PRIu64 " passed, ", summary->verdicts[VERDICT_PASS] - unchecked);
    if (unchecked)
        append(line, sizeof line, "%" PRIu64 " finished with values not checked, ", unchecked);
    append(line, sizeof line, "%" PRIu64 " failed, ", summary->verdicts[VERDICT_FAIL] - known);
    if (known)
        append(line, sizeof line, "%" PRIu64 " known failure%s, ", known, PLURAL(known));
    append(line, sizeof line, "%" PRIu64 " error%s", errors, PLURAL(errors));
    if (suite->run.partial)
        append(line, sizeof line, " (%s)", suite->run.partial);
    if (suite->judgement.reason)
        append(line, sizeof line, "; %s", suite->judgement.reason);
    return permanent_text(line);
}

static void add_fact(struct table *table, const char *label, const char *text)
{
    if (text)
        TABLE_ROW(table, label, text);
}

struct table run_rows(const struct suite_report *suite)
{
    const struct run_report *run = &suite->run;
    const uint64_t *checks = suite->summary.checks;
    struct table rows = {0};

    if (run->id && run->started && run->host)
        add_fact(&rows, "run",
                 permanent_printf("%s, started %s on %s", run->id, run->started, run->host));
    add_fact(&rows, "command", run->command);
    add_fact(&rows, "simulator", run->simulator);
    if (run->against)
        add_fact(&rows, "against",
                 permanent_printf("the run in %s, not the goldens", run->against));
    if (run->partial)
        add_fact(&rows, "covers", permanent_printf("only part of the suite: %s", run->partial));
    add_fact(&rows, "checked",
             permanent_printf("%" PRIu64 " by values, %" PRIu64 " only by their own check, %" PRIu64
                              " only for completion",
                              checks[CHECK_VALUES], checks[CHECK_LOG], checks[CHECK_COMPLETION]));
    EACH (note, suite->notes)
        add_fact(&rows, "note", *note);
    return rows;
}

static const char *change_detail(enum change_kind kind, const struct change *change)
{
    char text[PLACE_SIZE] = "";

    if (kind == CHANGE_TOLERANCE)
        return permanent_printf("%s to %s", share_cell(change->share_before),
                                share_cell(change->share_now));
    if (kind != CHANGE_CYCLES && kind != CHANGE_INSTRUCTIONS)
        return permanent_printf("%s to %s", change->word_before ? change->word_before : "absent",
                                change->word_now ? change->word_now : "absent");
    append(text, sizeof text, "%s to %s", count_cell(change->count_before),
           change->has_count_now ? count_cell(change->count_now) : "none in the log");
    if (change->count_before && change->has_count_now)
        append(text, sizeof text, " (%+.3g%%)",
               100 * ((double)change->count_now / (double)change->count_before - 1));
    return permanent_printf("%s%s", text, change->over_limit ? ", over the limit" : "");
}

struct table change_rows(const struct baseline_report *baseline)
{
    static const char *const labels[CHANGE_KIND_COUNT] = {
        [CHANGE_NEW_FAILURE] = "new failure",
        [CHANGE_CAUSE] = "fails in another way",
        [CHANGE_VANISHED] = "vanished",
        [CHANGE_UNCHECKED] = "values no longer checked",
        [CHANGE_TOLERANCE] = "uses more tolerance",
        [CHANGE_CYCLES] = "cycles",
        [CHANGE_INSTRUCTIONS] = "instructions",
        [CHANGE_FIXED] = "fixed",
        [CHANGE_ADDED] = "added",
    };
    struct table rows = {0};

    for (enum change_kind kind = 0; baseline && kind < CHANGE_KIND_COUNT; kind++)
        EACH (change, baseline->changes[kind])
            TABLE_ROW(&rows, labels[kind], change->name, change_detail(kind, change));
    return rows;
}

static const char *milestone_name(const struct milestone *milestone)
{
    const char *run = milestone->id ? permanent_printf("run %s", milestone->id) : "an earlier run";

    return milestone->simulator ? permanent_printf("%s (%s)", run, milestone->simulator) : run;
}

const char *baseline_name(const struct baseline_report *baseline)
{
    const struct run_report *run = baseline->run;

    return run ? permanent_printf(
                     "%s, in %s",
                     milestone_name(&(struct milestone){run->id, run->started, run->simulator}),
                     baseline->path)
               : baseline->path;
}

const char *problem_extent(const struct problem_report *problem)
{
    size_t count = problem->benchmarks.count;

    return permanent_printf("%zu benchmark%s%s%s", count, PLURAL(count),
                            problem->shared ? ", " : "", problem->shared ? problem->shared : "");
}

const char *history_line(const struct milestone *first_bad, const struct milestone *last_good,
                         const struct suite_report *suite)
{
    bool is_new = !first_bad || (same_text(first_bad->id, suite->run.id) &&
                                 same_text(first_bad->started, suite->run.started));

    if (!first_bad || (is_new && !last_good))
        return NULL;
    return permanent_printf("first bad: %s; last good: %s",
                            is_new ? "this run" : milestone_name(first_bad),
                            last_good ? milestone_name(last_good) : "none known");
}

void add_example_row(struct table *table, const char *label, const struct example_report *example)
{
    const char *cells[] = {label,
                           example->position,
                           example->golden,
                           example->output,
                           example->is_measured ? real_cell(example->error) : "-",
                           example->is_measured ? real_cell(example->limit) : "-"};

    table_add(table, COUNT_OF(cells) - !label, cells + !label);
}
