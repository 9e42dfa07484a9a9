/*
 * One fault in a simulator fails many benchmarks. Each failure gets a signature, from its cause and
 * the finest evidence that does not depend on the program, and equal signatures make one problem.
 */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "driver/suite/summary.h"
#include "driver/system/permanent.h"

struct group {
    const char *signature, *summary;
    LIST_OF(const struct benchmark_report *) members;
};

/* How many benchmarks have a configuration, a row or a tag, and how many of those never ran. */
struct tally_of_name {
    size_t all, not_run;
};

struct census_of_names {
    struct map configs, rows, tags;
};

static struct tally_of_name *tally_for(struct map *map, const char *name)
{
    const void **slot = map_named(map, name ? name : "");

    if (!*slot)
        *slot = NEW(struct tally_of_name, 0);
    return (struct tally_of_name *)*slot;
}

static const char *const summaries[CAUSE_COUNT] = {
    [CAUSE_NONE] = "failed",
    [CAUSE_MISSING] = "an output or a log is missing",
    [CAUSE_STALE] = "files are left from an earlier run",
    [CAUSE_MALFORMED] = "an output is cut short or malformed",
    [CAUSE_STRUCTURE] = "an output has other fields or shapes than its golden",
    [CAUSE_VALUES] = "wrong values",
    [CAUSE_SUM] = "small errors add up past a bound on the whole field",
    [CAUSE_STOPPED_EARLY] = "stopped early",
    [CAUSE_DEADLOCK] = "deadlock",
    [CAUSE_CRASHED] = "crashed",
    [CAUSE_SELF_CHECK_FAILED] = "the program's own check failed",
    [CAUSE_NO_SELF_CHECK] = "the program's own check did not report success",
    [CAUSE_BAD_GOLDEN] = "a golden is missing, damaged or not the one that was blessed",
    [CAUSE_SETUP] = "could not be checked",
};

/* Only the part that is the same for every program: no name before it, and no command after it. */
static const char *gist_of(const char *line)
{
    static const char *const signals[] = {
        "Segmentation fault",  "Aborted",   "Bus error", "Killed", "Floating point exception",
        "Illegal instruction", "Terminated"};
    const char *assertion = strstr(line, "Assertion"), *after_program = strstr(line, ": ");

    if (assertion)
        return after_program && after_program < assertion &&
                       !memchr(line, ':', (size_t)(after_program - line))
                   ? after_program + 2
                   : line;
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (strstr(line, signals[i]))
            return signals[i];

    const char *loader = strstr(line, "error while loading shared libraries");
    if (!loader)
        loader = strstr(line, "undefined symbol");
    return loader ? loader : line;
}

static bool names_own_run(const char *word, const struct benchmark_report *benchmark)
{
    const char *names[] = {benchmark->name, benchmark->row, benchmark->config,
                           benchmark->log->kernel};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (same_text(word, names[i]))
            return true;
    return strchr(word, '/') || strncmp(word, "_Z", 2) == 0;
}

/*
 * Addresses, counts, paths and names become "#". "bar.sync" and "f64" are words, and stay. So does
 * the line of a source file, which is all that tells one `assert(0)` from the next.
 */
static const char *generalised(const char *line, const struct benchmark_report *benchmark)
{
    static const char breaks[] = " \t:;,=()[]{}<>'\"`@*";
    char text[MESSAGE_SIZE] = "";
    bool names_node = false, is_source_line = false;

    while (*line) {
        size_t length = strcspn(line, breaks), gap = strspn(line + length, breaks);
        const char *word = permanent_copy(line, length);
        size_t stem = strcspn(word, "0123456789");
        bool is_number =
            stem < length && (strspn(word, "0123456789abcdefABCDEFx+-._#%") == length ||
                              isdigit((unsigned char)word[0]));
        bool is_numbered = stem < length && !strchr(word, '.') &&
                           strspn(word + stem, "0123456789-_") == length - stem &&
                           !(stem == 1 && strchr("fsub", word[0]));
        bool varies = names_node || (is_number && !is_source_line) ||
                      (length && names_own_run(word, benchmark));

        /* Slurm says "JOB 12 ON node CANCELLED". */
        names_node = strcmp(word, "ON") == 0;
        is_source_line =
            line[length] == ':' && fnmatch("*.@(c|cc|cpp|h|hh|hpp)", word, FNM_EXTMATCH) == 0;
        if (varies)
            word = "#";
        else if (is_numbered && !is_number)
            word = permanent_printf("%.*s#", (int)stem, word);
        /* A list of cores or warps is as long as the case makes it. */
        size_t used = strlen(text);
        if (strcmp(word, "#") != 0 || used < 2 || strcmp(text + used - 2, "# ") != 0)
            append(text, sizeof text, "%s%s", word, word[0] ? " " : "");
        line += length + gap;
    }
    return permanent_text(text);
}

static struct group describe_ending(const struct benchmark_report *benchmark)
{
    const char *cause = summaries[benchmark->judgement.cause];
    const char *line = benchmark->log ? benchmark->log->evidence : NULL;

    if (benchmark->timed_out)
        return (struct group){"time limit", "stopped at the time limit"};
    if (line)
        return (struct group){generalised(gist_of(line), benchmark),
                              permanent_printf("%s: %s", cause, gist_of(line))};
    if (benchmark->exit_code)
        return (struct group){
            permanent_printf("%d", benchmark->exit_code),
            permanent_printf("%s with exit code %d", cause, benchmark->exit_code)};
    return (struct group){"", cause};
}

static struct group describe_values(const struct benchmark_report *benchmark)
{
    const struct check_report *check = diagnosed_check(benchmark);
    const char *trait = check && check->diagnosis ? check->diagnosis->trait : NULL;

    if (!check)
        return (struct group){"", summaries[CAUSE_VALUES]};

    const char *summary = trait ? permanent_printf("wrong values in %s", trait) : "wrong values";
    if (!trait || strcmp(check->pattern, "lane") != 0)
        summary = permanent_printf("%s: %s", summary, check->pattern);
    return (struct group){summary, summary};
}

/* A pattern that has a trait, such as one lane, says more than the kernel that shows it. */
static const char *describe_kernel(const struct suite_report *report,
                                   const struct benchmark_report *benchmark)
{
    EACH (check, benchmark->outputs) {
        if (!check->first_wrong || !check->first_wrong->kernel ||
            check->judgement.cause != CAUSE_VALUES)
            continue;

        const char *suspect = suspect_behind(report, check);
        if (suspect)
            return permanent_printf("wrong values, first in a kernel with %s", suspect);
        if (!check->diagnosis || !check->diagnosis->trait)
            return permanent_printf("wrong values, first in kernel %s", check->first_wrong->kernel);
    }
    return NULL;
}

static struct group describe(const struct suite_report *report,
                             const struct benchmark_report *benchmark,
                             struct census_of_names *names)
{
    const struct tally_of_name *config = tally_for(&names->configs, benchmark->config);
    enum cause cause = benchmark->judgement.cause;

    if (is_known_failure(benchmark))
        return (struct group){permanent_printf("known %s", benchmark->known_failure),
                              permanent_printf("known failure: %s", benchmark->known_failure)};
    if (benchmark->config && config->all > 1 && config->not_run == config->all)
        return (struct group){benchmark->config,
                              permanent_printf("nothing has run under %s", benchmark->config)};
    if (cause == CAUSE_STOPPED_EARLY || cause == CAUSE_DEADLOCK || cause == CAUSE_CRASHED)
        return describe_ending(benchmark);

    const char *kernel = cause == CAUSE_VALUES ? describe_kernel(report, benchmark) : NULL;
    if (kernel)
        return (struct group){kernel, kernel};
    return cause == CAUSE_VALUES ? describe_values(benchmark)
                                 : (struct group){"", summaries[cause]};
}

static size_t count_tagged(const struct group *group, const char *tag)
{
    size_t count = 0;

    EACH (member, group->members)
        count += strings_have((*member)->tags, tag);
    return count;
}

static const char *what_they_share(const struct group *group, struct census_of_names *names,
                                   size_t total)
{
    const struct benchmark_report *first = group->members.items[0];
    size_t count = group->members.count,
           under_config = tally_for(&names->configs, first->config)->all;
    bool one_config = first->config && under_config < total, one_row = first->row,
         one_kernel = first->log && first->log->kernel;
    struct strings shared = {0};

    EACH (member, group->members) {
        one_config &= same_text((*member)->config, first->config);
        one_row &= same_text((*member)->row, first->row);
        one_kernel =
            one_kernel && (*member)->log && same_text((*member)->log->kernel, first->log->kernel);
    }
    if (count > 1 && count == total)
        strings_add(&shared, "the whole suite");
    if (one_config && count > 1)
        strings_add(&shared,
                    permanent_printf(count == under_config ? "all those under %s, and only those"
                                                           : "only under %s",
                                     first->config));
    if (one_row && count > 1)
        strings_add(&shared, permanent_printf("only %s%s", first->row,
                                              count == tally_for(&names->rows, first->row)->all
                                                  ? ", under every configuration"
                                                  : ""));
    if (one_kernel)
        strings_add(&shared, permanent_printf("in kernel %s", first->log->kernel));
    EACH (tag, first->tags) {
        size_t tagged = tally_for(&names->tags, *tag)->all;

        if (count > 1 && tagged < total && count_tagged(group, *tag) == count)
            strings_add(
                &shared,
                permanent_printf(tagged == count ? "every one tagged %s" : "all tagged %s", *tag));
    }
    return text_or_null(strings_joined(shared, ", "));
}

/* By the best measure that both have: the time of a run, its cycles, or the size of its result. */
static bool is_quicker(const struct benchmark_report *benchmark,
                       const struct benchmark_report *other)
{
    if (benchmark->timed_out && other->timed_out && benchmark->last_good && other->last_good)
        return benchmark->last_good->run_seconds < other->last_good->run_seconds;
    if (benchmark->has_record && other->has_record)
        return benchmark->run_seconds < other->run_seconds;
    if (benchmark->log && benchmark->log->has_cycles && other->log && other->log->has_cycles &&
        benchmark->log->cycles != other->log->cycles)
        return benchmark->log->cycles < other->log->cycles;
    return benchmark->compared < other->compared;
}

static bool began_earlier(const struct milestone *milestone, const struct milestone *other)
{
    return milestone && (!other || strcmp(milestone->started ? milestone->started : "",
                                          other->started ? other->started : "") < 0);
}

static struct problem_report problem_of(const struct group *group, struct census_of_names *names,
                                        size_t total)
{
    const struct benchmark_report *quickest = group->members.items[0], *oldest = quickest;
    struct problem_report problem = {quickest->judgement.cause, group->summary,
                                     what_they_share(group, names, total),
                                     is_known_failure(quickest)};

    EACH (member, group->members) {
        strings_add(&problem.benchmarks, (*member)->name);
        quickest = is_quicker(*member, quickest) ? *member : quickest;
        oldest = began_earlier((*member)->first_bad, oldest->first_bad) ? *member : oldest;
    }
    problem.quickest = quickest->name;
    problem.command = quickest->command;
    problem.first_bad = oldest->first_bad;
    problem.last_good = oldest->last_good;
    return problem;
}

/* The largest come first, and the known ones last. Ties keep the manifest's order. */
static int by_weight(const void *left, const void *right)
{
    const struct group *first = *(struct group *const *)left,
                       *second = *(struct group *const *)right;
    const struct benchmark_report *one = first->members.items[0], *other = second->members.items[0];

    if (is_known_failure(one) != is_known_failure(other))
        return is_known_failure(one) ? 1 : -1;
    if (first->members.count != second->members.count)
        return first->members.count < second->members.count ? 1 : -1;
    return (one > other) - (one < other);
}

static struct census_of_names *count_names(const struct suite_report *report)
{
    struct census_of_names *names = permanent_alloc(sizeof *names);

    EACH (benchmark, report->benchmarks) {
        tally_for(&names->configs, benchmark->config)->all++;
        tally_for(&names->configs, benchmark->config)->not_run += benchmark->not_run;
        tally_for(&names->rows, benchmark->row)->all++;
        EACH (tag, benchmark->tags)
            tally_for(&names->tags, *tag)->all++;
    }
    return names;
}

void list_problems(struct suite_report *report)
{
    struct census_of_names *names = count_names(report);
    struct map *by_signature = NEW(struct map, 0);
    LIST_OF(struct group *) groups = {0};

    EACH (benchmark, report->benchmarks) {
        if (benchmark->judgement.verdict == VERDICT_PASS)
            continue;

        struct group own = describe(report, benchmark, names);
        const void **slot = map_named(
            by_signature, permanent_printf("%d %s", benchmark->judgement.cause, own.signature));

        if (!*slot)
            *slot = *PUSH(groups) = permanent_copy(&own, sizeof own);
        *PUSH(((struct group *)*slot)->members) = benchmark;
    }
    if (groups.count)
        qsort(groups.items, groups.count, sizeof *groups.items, by_weight);
    report->problems.count = 0;
    EACH (group, groups)
        *PUSH(report->problems) = problem_of(*group, names, report->benchmarks.count);
}
