#include "driver/commands/init/checks.h"

#include <fnmatch.h>
#include <string.h>

#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/wildcards.h"

#define PRINTED_GOLDEN "stdout.log"

struct choice {
    struct draft *draft;
    const struct checked_run *run;
    LIST_OF(struct draft_output) outputs;
    struct strings goldens;
};

const struct program *program_find(const char *executable, const char *arguments,
                                   const struct benchmark_suite **suite)
{
    static const struct program unknown;

    for (size_t i = 0; (*suite = benchmark_suite_at(i)); i++) {
        for (size_t row = 0; row < (*suite)->count; row++) {
            const struct program *program = &(*suite)->programs[row];

            if (fnmatch(program_executable(*suite, program), executable,
                        FNM_EXTMATCH | FNM_CASEFOLD) == 0 &&
                (!program->only_with || fnmatch(program->only_with, arguments, FNM_EXTMATCH) == 0))
                return program;
        }
    }
    return &unknown;
}

const char *program_executable(const struct benchmark_suite *suite, const struct program *program)
{
    return permanent_printf("%s%s%s", suite->prefix,
                            program->executable ? program->executable : program->name,
                            suite->suffix);
}

static void comment_on(const struct choice *choice, const char *what, const char *reason)
{
    draft_comment(choice->draft, permanent_printf("%s: %s.", what, reason));
}

static bool was_printed(const struct checked_run *run, const struct reader *reader)
{
    EACH (log, run->logs) {
        struct source *source;
        enum status status = reader_open(*log, &(struct read_options){reader, .is_golden = true},
                                         &source, &(struct error){0});

        source_close(source);
        if (status == STATUS_OK)
            return true;
    }
    return false;
}

static bool was_written(const struct checked_run *run, const char *pattern)
{
    EACH (directory, run->directories)
        if (files_matching(*directory, pattern).count)
            return true;
    return false;
}

static void add_output(struct choice *choice, const struct program_result *result,
                       const char *output, const char *golden)
{
    const struct checked_run *run = choice->run;
    /* A shipped manifest also serves runs that were made with other arguments. */
    const char *shape = result->shape && run->directories.count
                            ? command_line_fill(&run->arguments, result->shape)
                            : NULL;

    if (!run->own_golden)
        strings_add(&choice->goldens, golden);
    *PUSH(choice->outputs) = (struct draft_output){
        output,
        run->own_golden      ? run->own_golden
        : run->golden_folder ? path_join(run->golden_folder, golden)
                             : NULL,
        reader_find(result->reader), shape && !shape[strspn(shape, "0123456789x")] ? shape : NULL};
}

/* Returns whether the file is expected. */
static bool add_file(struct choice *choice, const struct program_result *result,
                     const char *pattern)
{
    const struct checked_run *run = choice->run;
    const char *name = command_line_fill(&run->arguments, pattern);

    if (!name) {
        comment_on(choice, "No result is checked", "the arguments do not show its file");
        return true;
    }
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    if (!draft_admits(choice->draft, name) ||
        (result->is_optional && !run->is_rebuilt && !was_written(run, name)))
        return false;
    /* A capture has the same values, and still does once a second configuration is added. */
    if (name[0] == '/' || path_within("..", name) ||
        ((run->shares_data || run->is_captured) && path_within("data", name)))
        comment_on(choice, permanent_printf("%s is not checked", name),
                   "every configuration writes that same file");
    else
        add_output(choice, result, path_join(run->folder, name), path_name(name));
    return true;
}

static bool add_result(struct choice *choice, const struct program_result *result)
{
    const struct checked_run *run = choice->run;
    bool is_expected = false;

    if (!result->files) {
        is_expected = !result->is_optional || run->is_rebuilt ||
                      was_printed(run, reader_find(result->reader));
        if (is_expected)
            add_output(choice, result, run->log, PRINTED_GOLDEN);
    }
    for (char *rest = (char *)permanent_text(result->files); rest;)
        is_expected |= add_file(choice, result, strsep(&rest, " "));
    return is_expected;
}

static void add_results(struct choice *choice)
{
    const struct checked_run *run = choice->run;
    const struct program_result *first = run->program->results;
    bool is_expected = false;

    if (!first->reader)
        return;
    if (run->program->seeds_from_clock && !run->is_captured && !run->is_rebuilt) {
        comment_on(choice, "No result is checked", "it seeds from the clock unless it is captured");
        return;
    }
    /* Of results that are optional, the program writes one or the other. */
    for (size_t i = 0; i < COUNT_OF(run->program->results) && first[i].reader; i++)
        if (!is_expected || !first[i].is_optional)
            is_expected |= add_result(choice, &first[i]);
    if (first->is_optional && (run->is_rebuilt || (!is_expected && !run->is_captured)))
        comment_on(choice, run->is_rebuilt ? "Rebuild it" : "No result is checked",
                   reader_find(first->reader)->missing_hint);
}

static void add_patterns(struct strings *keys, const char *key, const char *patterns)
{
    if (patterns)
        strings_add(keys, permanent_printf("%s: [%s]", key, patterns));
}

static void add_capture(struct draft *draft, const struct checked_run *run)
{
    struct strings keys = {0};

    if (run->capture_file)
        strings_add(
            &keys,
            permanent_printf("output: %s", yaml_scalar(path_join(run->folder, run->capture_file))));
    if (run->captures_results_only)
        strings_add(&keys, "mode: results");
    add_patterns(&keys, "any_order", run->program->any_order);
    add_patterns(&keys, "include", run->program->include);
    add_patterns(&keys, "exclude", run->program->exclude);
    draft_line(draft, keys.count ? permanent_printf("capture: {%s}", strings_joined(keys, ", "))
                                 : "capture: true");
}

struct strings draft_checks(struct draft *draft, const struct checked_run *run)
{
    const struct program *program = run->program;
    struct choice choice = {draft, run};
    bool checks_itself = program->checks_itself || program->success || run->checks_itself;

    if (program->note)
        draft_comment(draft, program->note);
    if (program->unsteady)
        comment_on(&choice, "No capture is compared", program->unsteady);
    if (run->is_captured)
        add_capture(draft, run);
    add_results(&choice);
    draft_outputs(draft, choice.outputs.items, choice.outputs.count);
    if (program->results->lines)
        draft_line(draft,
                   permanent_printf("keep_lines: [%s]", yaml_scalar(program->results->lines)));
    if (program->success && run->log)
        draft_key(draft, "success", program->success);
    if (choice.outputs.count || run->is_captured)
        return choice.goldens;
    draft_key(draft, "check", checks_itself ? "log" : "completion");
    if (!program->unsteady)
        comment_on(&choice, "To check its values, capture it",
                   program->accepts_nan ? "its own check passes NaN"
                   : checks_itself      ? "only its own check is read"
                                        : "it must only finish");
    return choice.goldens;
}
