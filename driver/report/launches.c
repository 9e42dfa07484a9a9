/* Captures in words: the first wrong launch, the kernels, and a suite's suspect opcodes. */
#include <inttypes.h>

#include "driver/report/words.h"

enum {
    MAX_NAMED_LAUNCHES = 8
};

static void add_fact(struct table *rows, const char *label, const char *text)
{
    if (text)
        TABLE_ROW(rows, label, text);
}

static const char *when(const struct check_report *check)
{
    const struct first_wrong *first = check->first_wrong;

    if (first->launch)
        return permanent_printf("launch %" PRIu64 " of %" PRIu64, first->launch, check->launches);
    return permanent_printf("%s, after %" PRIu64 " of %" PRIu64 " launches",
                            first->copy
                                ? permanent_printf("copy %" PRIu64 " to the host", first->copy)
                                : "a library's own work",
                            first->after_launch, check->launches);
}

static void add_values(struct table *rows, const struct check_report *check,
                       const struct field_report *field)
{
    const struct example_report *worst = field->worst;
    const char *member = check->first_wrong->member;

    add_fact(rows, "argument",
             permanent_printf("%s%s%s (%s): %s of %s values are wrong",
                              check->first_wrong->argument, member ? "." : "", member ? member : "",
                              field->golden_type, count_cell(field->mismatches),
                              count_cell(field->compared)));
    if (worst)
        add_fact(rows, "worst",
                 permanent_printf("%s is %s, but the golden has %s%s", worst->position,
                                  worst->output, worst->golden,
                                  worst->is_measured && worst->limit > 0
                                      ? permanent_printf(" (error %s, limit %s)",
                                                         real_cell(worst->error),
                                                         real_cell(worst->limit))
                                      : ""));
    if (check->diagnosis && same_text(check->diagnosis->field, field->name))
        add_fact(rows, "written by", check->diagnosis->owner);
    if (field->pattern)
        add_fact(rows, "pattern", permanent_printf("%s: %s", field->pattern, field->evidence));
}

static const char *later_launches(const struct check_report *check)
{
    struct strings named = {0};
    size_t count = 0;

    EACH (launch, check->wrong_launches)
        if (*launch != check->first_wrong->launch && count++ < MAX_NAMED_LAUNCHES)
            strings_add(&named, permanent_printf("%" PRIu64, *launch));
    return count ? permanent_printf(
                       "launch%s %s%s", count > 1 ? "es" : "", strings_joined(named, ", "),
                       count > named.count ? permanent_printf(" and %zu more", count - named.count)
                                           : "")
                 : NULL;
}

struct table first_wrong_rows(const struct check_report *check)
{
    const struct first_wrong *first = check->first_wrong;
    struct table rows = {0};

    if (!first)
        return rows;
    add_fact(&rows, "first wrong", when(check));
    add_fact(&rows, "kernel",
             first->kernel && first->shape ? permanent_printf("%s, %s", first->kernel, first->shape)
                                           : first->kernel);
    EACH (field, check->fields)
        if (first->argument && field->is_paired && same_text(field->name, first->field))
            add_values(&rows, check, field);
    add_fact(&rows, "also wrong", later_launches(check));
    if (first->knows_host)
        add_fact(&rows, "host",
                 first->reached_host ? "the error reached the host"
                                     : "no copy to the host holds a wrong value");
    add_fact(&rows, "then", first->sequel);
    EACH (advice, first->advice)
        add_fact(&rows, "note", *advice);
    return rows;
}

const char *first_wrong_command_label(const struct first_wrong *first)
{
    return first->launch ? "Run that launch alone:" : "Find the launch:";
}

struct table kernel_rows(const struct check_report *check)
{
    struct table rows = {0};

    TABLE_ROW(&rows, "kernel", "launches", "wrong");
    EACH (kernel, check->kernels)
        TABLE_ROW(&rows, kernel->name, count_cell(kernel->launches),
                  check->judges_launches ? count_cell(kernel->wrong_launches) : "-");
    return rows;
}

struct table suspect_rows(const struct suite_report *suite)
{
    struct table rows = {0};

    TABLE_ROW(&rows, "suspect opcode", "in wrong kernels", "in right kernels", "the wrong ones");
    EACH (suspect, suite->suspects)
        TABLE_ROW(
            &rows, suspect->opcode,
            permanent_printf("%zu of %" PRIu64, suspect->wrong_kernels.count, suite->wrong_kernels),
            permanent_printf("%" PRIu64 " of %" PRIu64, suspect->right_kernels,
                             suite->right_kernels),
            some_names(suspect->wrong_kernels));
    return suite->suspects.count ? rows : (struct table){0};
}
