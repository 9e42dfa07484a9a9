#include "driver/suite/summary.h"

#include "driver/system/permanent.h"

enum {
    MAX_NAMED_BUILDS = 4
};

void summarise(struct suite_report *report)
{
    struct summary_report *summary = &report->summary;
    struct strings builds = {0};

    *summary = (struct summary_report){0};
    if (report->benchmarks.count == 0)
        judge(&report->judgement, CAUSE_SETUP, "no benchmark was checked");
    EACH (benchmark, report->benchmarks) {
        enum verdict verdict = benchmark->judgement.verdict;

        summary->verdicts[verdict]++;
        summary->checks[benchmark->values_checked       ? CHECK_VALUES
                        : benchmark->check == CHECK_LOG ? CHECK_LOG
                                                        : CHECK_COMPLETION]++;
        summary->values_not_checked += verdict == VERDICT_PASS && !benchmark->values_checked;
        summary->known_failures += is_known_failure(benchmark);
        if (is_unexcused(benchmark))
            judge_like(&report->judgement, &(struct judgement){verdict});
        if (benchmark->simulator && builds.count < MAX_NAMED_BUILDS &&
            !strings_have(builds, benchmark->simulator))
            strings_add(&builds, benchmark->simulator);
    }
    report->run.simulator = text_or_null(strings_joined(builds, "; "));
    list_suspects(report);
    list_problems(report);
}
