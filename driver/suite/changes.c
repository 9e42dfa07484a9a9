/* What differs between a baseline and this run, and whether cycles drifted too far. */
#include <math.h>

#include "driver/suite/history.h"
#include "driver/system/permanent.h"

struct drift {
    size_t compared, over_limit;
    const char *first_over_limit;
};

static const char *verdict_of(const struct benchmark_report *benchmark)
{
    return benchmark ? verdict_names[benchmark->judgement.verdict] : NULL;
}

static void add_verdicts(struct baseline_report *baseline, enum change_kind kind,
                         const struct benchmark_report *before, const struct benchmark_report *now)
{
    *PUSH(baseline->changes[kind]) =
        (struct change){(now ? now : before)->name, verdict_of(before), verdict_of(now)};
}

/* A run that was cut short has counted only part of its work. */
static bool read_figure(const struct benchmark_report *benchmark, enum change_kind kind,
                        uint64_t *figure)
{
    const struct log_report *log = benchmark ? benchmark->log : NULL;

    if (!log || (log->run != RUN_FINISHED && benchmark->judgement.verdict != VERDICT_PASS))
        return false;
    *figure = kind == CHANGE_CYCLES ? log->cycles : log->instructions;
    return kind == CHANGE_CYCLES ? log->has_cycles : log->has_statistics;
}

static void compare_figure(struct baseline_report *baseline, struct drift *drift,
                           enum change_kind kind, const struct benchmark_report *before,
                           const struct benchmark_report *now)
{
    struct change change = {now->name};

    change.has_count_now = read_figure(now, kind, &change.count_now);
    if (!read_figure(before, kind, &change.count_before) ||
        (!change.has_count_now && now->judgement.verdict != VERDICT_PASS))
        return;
    drift->compared++;
    if (change.has_count_now && change.count_now == change.count_before)
        return;

    double moved =
        fabs((double)change.count_now - (double)change.count_before) / (double)change.count_before;
    change.over_limit =
        baseline->limits_drift && (!change.has_count_now || moved > baseline->max_drift);
    if (change.over_limit && drift->over_limit++ == 0)
        drift->first_over_limit = permanent_printf(
            "the %s of %s", kind == CHANGE_CYCLES ? "cycles" : "instructions", now->name);
    *PUSH(baseline->changes[kind]) = change;
}

/* A report that gives no causes can still show another verdict. */
static void compare_failures(struct baseline_report *baseline,
                             const struct benchmark_report *before,
                             const struct benchmark_report *now)
{
    const char *was = fault_word(before), *is = fault_word(now);

    if (before->judgement.verdict != now->judgement.verdict)
        *PUSH(baseline->changes[CHANGE_CAUSE]) = (struct change){
            now->name,
            was ? permanent_printf("%s (%s)", verdict_of(before), was) : verdict_of(before),
            is ? permanent_printf("%s (%s)", verdict_of(now), is) : verdict_of(now)};
    else if (was && is && !same_text(was, is))
        *PUSH(baseline->changes[CHANGE_CAUSE]) = (struct change){now->name, was, is};
}

/* Reading the device's memory after each launch changes what its caches hold. */
static bool has_true_cycles(const struct benchmark_report *benchmark)
{
    EACH (check, benchmark->outputs)
        if (check->is_capture && check->capture_mode != CAPTURE_RESULTS_ONLY)
            return false;
    return true;
}

static void compare_benchmark(struct baseline_report *baseline, struct drift *drift,
                              const struct benchmark_report *before,
                              const struct benchmark_report *now)
{
    bool passes = now->judgement.verdict == VERDICT_PASS;
    bool passed = before && before->judgement.verdict == VERDICT_PASS;

    if (passes != (passed || !before))
        add_verdicts(baseline, passes ? CHANGE_FIXED : CHANGE_NEW_FAILURE, before, now);
    else if (!before)
        add_verdicts(baseline, CHANGE_ADDED, before, now);
    else if (!passes)
        compare_failures(baseline, before, now);
    /* Errors far within the tolerance come and go with every change of compiler. */
    if (passes && passed && now->tolerance_used >= 0.1 &&
        now->tolerance_used >= 2 * before->tolerance_used)
        *PUSH(baseline->changes[CHANGE_TOLERANCE]) = (struct change){
            now->name, .share_before = before->tolerance_used, .share_now = now->tolerance_used};
    if (before && before->values_checked && !now->values_checked)
        add_verdicts(baseline, CHANGE_UNCHECKED, before, now);
    if (before && has_true_cycles(before) && has_true_cycles(now))
        compare_figure(baseline, drift, CHANGE_CYCLES, before, now);
    compare_figure(baseline, drift, CHANGE_INSTRUCTIONS, before, now);
}

static void judge_drift(const struct drift *drift, struct suite_report *report)
{
    bool passes = true;

    EACH (benchmark, report->benchmarks)
        passes &= !is_unexcused(benchmark);
    if (drift->over_limit)
        judge(&report->judgement, CAUSE_VALUES,
              "%zu figure%s drifted by more than %g%% from the baseline, %s%s", drift->over_limit,
              PLURAL(drift->over_limit), 100 * report->baseline->max_drift,
              drift->over_limit > 1 ? "first " : "", drift->first_over_limit);
    if (!drift->compared && passes)
        judge(&report->judgement, CAUSE_SETUP,
              "--max-drift had nothing to check: no benchmark has cycles in both reports");
}

void list_changes(const struct history *history, const struct earlier_report *earlier,
                  struct suite_report *report)
{
    struct baseline_report *baseline = NEW(
        struct baseline_report, earlier->path, earlier->report.run.id ? &earlier->report.run : NULL,
        .limits_drift = history->limits_drift, .max_drift = history->max_drift);
    /* Unless the user chose the baseline, what --only left out has not vanished. */
    bool may_vanish = !report->shard && (!report->run.partial || earlier == &history->named);
    struct map *present = benchmarks_by_name(report);
    struct drift drift = {0};

    report->baseline = baseline;
    EACH (benchmark, report->benchmarks)
        compare_benchmark(baseline, &drift, *map_named(earlier->named, benchmark->name), benchmark);
    EACH (benchmark, earlier->report.benchmarks)
        if (may_vanish && !*map_named(present, benchmark->name))
            add_verdicts(baseline, CHANGE_VANISHED, benchmark, NULL);
    if (history->limits_drift)
        judge_drift(&drift, report);
}
