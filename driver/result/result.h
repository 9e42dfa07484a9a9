/*
 * What checks and suites find, as plain structs. check/ and suite/ fill them in, report/ prints
 * them, and result.c gives each member its JSON key. To add a figure to the reports, add a member
 * here and its row there; report/columns.c makes it a column.
 *
 * Everything that they point to is in permanent memory. A NULL string or pointer does not apply.
 */
#ifndef DRIVER_RESULT_RESULT_H
#define DRIVER_RESULT_RESULT_H

#include "base/capture_format.h"
#include "compare/compare.h"
#include "driver/result/schema.h"
#include "readers/log/log.h"

/* Every result begins with one, so that a job or a command that breaks down can fill it in. */
struct judgement {
    enum verdict verdict;
    enum cause cause;
    const char *reason; /* Unless it passed. */
};

/* The schema's rows for a struct's `judgement`. */
/* clang-format off */
#define JUDGEMENT_MEMBERS \
    {WORD("verdict", judgement.verdict, verdict_names, COUNT_OF(verdict_names)), REQUIRED}, \
    {WORD("cause", judgement.cause, cause_names, CAUSE_COUNT), OPTIONAL}, \
    {VALUE("reason", judgement.reason)}
/* clang-format on */

/* These keep the first cause of the highest verdict. */
void judge(struct judgement *judgement, enum cause cause, const char *format, ...) PRINTF_LIKE(3);
void judge_like(struct judgement *judgement, const struct judgement *other);
void judge_status(struct judgement *judgement, enum status status, const struct error *error);

/* A check: one output against its golden. */

struct example_report {
    uint64_t index;
    const char *position, *golden, *output;
    bool is_measured;
    double error, limit;
};

typedef LIST_OF(struct example_report) example_list;

struct largest_error {
    double error;
    bool has_index;
    uint64_t index;
};

struct whole_error {
    bool has_bound;
    double error;
};

struct field_report {
    struct judgement judgement;
    const char *name;
    uint64_t compared, mismatches, outliers;
    bool is_paired; /* Both sides have it, in one shape. */
    const char *golden_type, *output_type, *tolerance;
    struct counts shape;
    bool is_measured; /* It holds numbers, so it has the errors below. */
    bool shows_ulps;  /* They mean something for its types, or a bound counts them. */
    struct largest_error largest[MEASURE_ULP + 1];
    uint64_t max_ulps;
    double rms_error, tolerance_used;
    struct whole_error whole[WHOLE_COUNT];
    struct example_report *worst;
    example_list first;
    const char *pattern, *evidence;
};

struct map_report {
    uint64_t height, width;
    bool folded;
    struct strings cells; /* A digit a cell: 0 if none of its values is wrong, and 4 if all are. */
};

struct histogram_report {
    bool absolute;
    int first_decade;
    uint64_t equal, unmeasured;
    struct counts decades;
};

struct diagnosis_report {
    const char *field, *owner;
    const char *trait; /* What failures of this pattern share if they have one cause. */
    struct map_report *map;
    struct histogram_report *histogram;
    example_list worst;
};

struct provenance {
    const char *date, *command, *device, *host, *note;
};

/* Where two captures first part. */
struct first_wrong {
    uint64_t launch;             /* Or 0 for other work, which has the next two. */
    uint64_t copy, after_launch; /* The first is 0 for a library's unseen work. */
    const char *kernel, *shape, *argument, *member;
    const char *field; /* NULL if the launch never ended, or the golden has another there. */
    bool knows_host, reached_host;
    const char *sequel; /* How the program went astray afterwards. */
    struct strings advice;
    const char *command; /* Runs that launch alone; or if none is known, finds it. */
};

/* What a kernel's launches on right inputs showed. Each outranks those before it. */
enum finding {
    FINDING_NONE,
    FINDING_RIGHT,
    FINDING_UNFINISHED,
    FINDING_WRONG,
    FINDING_COUNT
};

struct kernel_report {
    const char *name;
    uint64_t launches, wrong_launches;
    enum finding finding;
    const char *opcodes; /* Those in its PTX, divided by spaces. */
};

struct check_report {
    struct judgement judgement;
    const char *golden, *output, *reader, *command;
    uint64_t compared, mismatches, outliers;
    double tolerance_used;
    LIST_OF(struct field_report) fields;
    uint64_t fields_omitted, excluded_count;
    struct strings excluded, notes;
    const char *pattern, *evidence;
    struct diagnosis_report *diagnosis;
    const struct provenance *provenance;

    bool is_capture, judges_launches;
    bool can_follow;                /* The golden is a full capture. */
    enum capture_mode capture_mode; /* The output's. */
    uint64_t launches;              /* The golden's. */
    struct first_wrong *first_wrong;
    struct counts wrong_launches;
    LIST_OF(struct kernel_report) kernels;
};

/* A benchmark: its run, and a check for each output. */

struct log_report {
    struct judgement judgement; /* The log's alone. */
    const char *path;
    bool is_read;
    enum run_state run;
    bool self_check_passed, trace_mode;
    const char *simulator, *build;
    const char *kernel, *evidence; /* What was running when it went wrong, and the telling line. */
    bool at_instruction_limit, has_kernels, has_cycles, has_statistics;
    uint64_t kernels, cycles, instructions;
    double ipc;
    struct launch launch; /* For diagnosis; it is not reported. */
    const char *tail;
};

enum check_kind {
    CHECK_VALUES,
    CHECK_LOG,        /* The program's own check must report success. */
    CHECK_COMPLETION, /* The run must only finish. */
    CHECK_KIND_COUNT
};

extern const char *const check_names[CHECK_KIND_COUNT];

enum file_role {
    FILE_OUTPUT,
    FILE_STALE_OUTPUT, /* Known to be stale for as long as it has this time. */
    FILE_LOG,
    FILE_GOLDEN,
    FILE_OTHER,
    FILE_EARLIER_LOG, /* It is gone, and the next one must come with new outputs. */
    FILE_ROLE_COUNT
};

/* A file that a verdict rests on, so that a merge or a later run can tell whether it changed. */
struct file_stamp {
    const char *path; /* Absolute. */
    enum file_role role;
    int64_t modified; /* As modified_at gives it. */
};

/* How much an output's pattern matched, so that a merge can tell whether more has come. */
struct pattern_stamp {
    const char *pattern; /* Absolute. */
    uint64_t files;
    uint64_t folders; /* 0 if none was judged. */
};

/* A run of the suite, as one benchmark saw it. */
struct milestone {
    const char *id, *started, *simulator;
    double run_seconds;
};

struct benchmark_report {
    struct judgement judgement;
    const char *name, *row, *config;
    struct strings tags, notes;
    enum check_kind check;
    bool values_checked;
    const char *known_failure;
    bool not_run; /* Nothing shows that it ran, so it is not excused as a known failure. */
    bool has_outputs;
    LIST_OF(struct check_report) outputs;
    uint64_t compared, mismatches;
    bool has_values;
    double tolerance_used;
    const char *command; /* Repeats its failure, from any folder. */
    const char *fresh_since, *simulator;
    bool has_record, timed_out;
    int64_t started;
    int exit_code;
    double run_seconds, seconds;
    struct log_report *log;
    const char *flaky; /* The evidence. */
    struct milestone *first_bad, *last_good;
    LIST_OF(struct file_stamp) files;
    LIST_OF(struct pattern_stamp) patterns;
};

/* Whether it failed as the manifest expects, and so leaves the suite's verdict alone. */
bool is_known_failure(const struct benchmark_report *benchmark);

/* Whether it keeps the suite from passing. */
bool is_unexcused(const struct benchmark_report *benchmark);

/* Its first check that has a pattern, or NULL. */
const struct check_report *diagnosed_check(const struct benchmark_report *benchmark);

/* What is wrong in one word: the pattern if there is one, or else the cause. NULL for a pass. */
const char *fault_word(const struct benchmark_report *benchmark);

/* A suite. */

struct run_report {
    const char *id, *started, *host, *simulator;
    const char *command, *directory;
    const char *partial; /* Why it covers only part of the suite. */
    const char *against; /* The run that stood in for the goldens. */
};

struct summary_report {
    uint64_t verdicts[VERDICT_ERROR + 1], checks[CHECK_KIND_COUNT];
    uint64_t known_failures, values_not_checked;
};

/* Failures that likely have one cause. */
struct problem_report {
    enum cause cause;
    const char *summary, *shared;
    bool is_known;
    struct strings benchmarks;
    const char *quickest, *command;
    struct milestone *first_bad, *last_good; /* Of the member that has failed the longest. */
};

/* An opcode that tells wrong kernels from right ones. */
struct suspect {
    const char *opcode;
    double score; /* Up to 1. */
    struct strings wrong_kernels;
    uint64_t right_kernels;
};

/* In the order in which reports list them. */
enum change_kind {
    CHANGE_NEW_FAILURE,
    CHANGE_CAUSE,
    CHANGE_VANISHED,
    CHANGE_UNCHECKED,
    CHANGE_TOLERANCE,
    CHANGE_CYCLES,
    CHANGE_INSTRUCTIONS,
    CHANGE_FIXED,
    CHANGE_ADDED,
    CHANGE_KIND_COUNT
};

/* Its kind decides which pair it uses. */
struct change {
    const char *name;
    const char *word_before, *word_now;
    double share_before, share_now;
    uint64_t count_before, count_now;
    bool has_count_now, over_limit;
};

struct baseline_report {
    const char *path;
    const struct run_report *run;
    LIST_OF(struct change) changes[CHANGE_KIND_COUNT];
    bool limits_drift;
    double max_drift;
};

struct shard_report {
    uint64_t index, count, total;
    const char *suite;   /* A hash of the manifest and the choice of benchmarks. */
    const char *problem; /* Why it did not do all of its work. */
    const char *run_id, *outputs;
    const char *selection; /* Why even all the shards cover only part of the suite. */
};

struct suite_report {
    struct judgement judgement; /* It has a reason only for a problem of the whole suite. */
    const char *manifest;
    struct run_report run;
    struct shard_report *shard;
    struct summary_report summary;
    struct strings notes;
    LIST_OF(struct problem_report) problems;
    LIST_OF(struct suspect) suspects;
    uint64_t wrong_kernels, right_kernels; /* Those that the suspects are drawn from. */
    struct baseline_report *baseline;
    LIST_OF(struct benchmark_report) benchmarks;
    LIST_OF(struct benchmark_report) remembered; /* Only names and files, from earlier reports. */
};

/* Maps each name to its struct benchmark_report. */
struct map *benchmarks_by_name(const struct suite_report *suite);

extern const struct schema judgement_schema, provenance_schema, check_schema, log_schema,
    benchmark_schema, suite_schema;

#endif
