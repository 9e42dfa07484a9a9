/*
 * From wrong kernels to the instruction. A faulty opcode is in every kernel that it makes wrong,
 * and in few that are right, so each opcode is scored by how well it tells the two apart.
 */
#include <math.h>
#include <string.h>

#include "driver/suite/summary.h"
#include "driver/system/permanent.h"

enum {
    USUAL_SUSPECTS = 5,
    MAX_SUSPECTS = 8, /* Opcodes with equal scores are shown together, or not at all. */
    MIN_RIGHT_KERNELS = 3
};

/* Below this, an opcode is in too many right kernels, or too few wrong ones, to be worth a look. */
#define MIN_SCORE 0.4

/* Many launches, data sets and configurations of one kernel are still one piece of evidence. */
struct evidence {
    const struct kernel_report *kernel;
    bool is_wrong;
};

typedef LIST_OF(struct evidence *) evidence_list;
typedef LIST_OF(struct suspect *) suspect_list;

/* A launch that was merely cut off, as by a time limit, says nothing. */
static enum finding finding_of(const struct benchmark_report *benchmark,
                               const struct kernel_report *kernel)
{
    enum cause cause = benchmark->judgement.cause;

    if (!kernel->opcodes || (benchmark->known_failure && kernel->finding != FINDING_RIGHT))
        return FINDING_NONE;
    if (kernel->finding != FINDING_UNFINISHED)
        return kernel->finding;
    return cause == CAUSE_CRASHED || cause == CAUSE_DEADLOCK ? FINDING_WRONG : FINDING_NONE;
}

static evidence_list gather_evidence(const struct suite_report *report)
{
    struct map *known = NEW(struct map, 0);
    evidence_list all = {0};

    EACH (benchmark, report->benchmarks) {
        EACH (check, benchmark->outputs) {
            EACH (kernel, check->kernels) {
                enum finding finding = finding_of(benchmark, kernel);

                if (finding == FINDING_NONE)
                    continue;

                const void **slot =
                    map_named(known, permanent_printf("%s %s", kernel->name, kernel->opcodes));
                if (!*slot)
                    *slot = *PUSH(all) = NEW(struct evidence, kernel);
                ((struct evidence *)*slot)->is_wrong |= finding == FINDING_WRONG;
            }
        }
    }
    return all;
}

static suspect_list count_opcodes(evidence_list all)
{
    struct map *known = NEW(struct map, 0);
    suspect_list opcodes = {0};

    EACH (evidence, all) {
        char *rest = permanent_printf("%s", (*evidence)->kernel->opcodes);

        for (const char *opcode; (opcode = strsep(&rest, " "));) {
            const void **slot = map_named(known, opcode);

            if (!*slot)
                *slot = *PUSH(opcodes) = NEW(struct suspect, opcode);

            struct suspect *suspect = (struct suspect *)*slot;
            if ((*evidence)->is_wrong)
                strings_add(&suspect->wrong_kernels, (*evidence)->kernel->name);
            else
                suspect->right_kernels++;
        }
    }
    return opcodes;
}

static int by_score(const void *left, const void *right)
{
    const struct suspect *first = *(struct suspect *const *)left,
                         *second = *(struct suspect *const *)right;

    if (first->score != second->score)
        return first->score < second->score ? 1 : -1;
    return strcmp(first->opcode, second->opcode);
}

void list_suspects(struct suite_report *report)
{
    evidence_list all = gather_evidence(report);
    suspect_list ranked = count_opcodes(all);

    report->suspects.count = report->wrong_kernels = report->right_kernels = 0;
    EACH (evidence, all)
        ++*((*evidence)->is_wrong ? &report->wrong_kernels : &report->right_kernels);
    if (report->wrong_kernels == 0 || report->right_kernels < MIN_RIGHT_KERNELS)
        return;

    /* Ochiai's coefficient, the usual one in spectrum-based fault localisation. */
    EACH (suspect, ranked) {
        double wrong = (double)(*suspect)->wrong_kernels.count;

        /* One that is as common in right kernels, as a return is, tells nothing apart. */
        if ((*suspect)->wrong_kernels.count * report->right_kernels <=
            (*suspect)->right_kernels * report->wrong_kernels)
            continue;
        (*suspect)->score =
            sqrt(wrong * wrong /
                 ((double)report->wrong_kernels * (wrong + (double)(*suspect)->right_kernels)));
    }
    qsort(ranked.items, ranked.count, sizeof *ranked.items, by_score);
    for (size_t at = 0, end = 0; at < min_u64(ranked.count, USUAL_SUSPECTS);) {
        while (end < ranked.count && ranked.items[end]->score == ranked.items[at]->score)
            end++;
        if (end > MAX_SUSPECTS || ranked.items[at]->score < MIN_SCORE)
            break;
        while (at < end)
            *PUSH(report->suspects) = *ranked.items[at++];
    }
}

const char *suspect_behind(const struct suite_report *report, const struct check_report *check)
{
    EACH (suspect, report->suspects)
        EACH (kernel, check->kernels)
            if (kernel->finding == FINDING_WRONG && kernel->opcodes &&
                same_text(kernel->name, check->first_wrong->kernel) &&
                strstr(permanent_printf(" %s ", kernel->opcodes),
                       permanent_printf(" %s ", suspect->opcode)))
                return suspect->opcode;
    return NULL;
}
