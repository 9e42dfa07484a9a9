#include "driver/commands/tuning/auditing.h"

#include <stdlib.h>

#include "compare/tuning/audit.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"

/* clang-format off */
#define OWNER struct audited_field
static SCHEMA(field_schema,
    {VALUE("golden", golden)},
    {VALUE("name", name)},
    {VALUE("tolerance", tolerance)},
    {VALUE("typical", typical)},
    {VALUE("smallest_error", smallest_error)},
    {VALUE("smallest_scale", smallest_scale)},
    {VALUE("caught", caught)},
    {VALUE("missed", missed)},
    {VALUE("gross", gross)});
#undef OWNER

#define OWNER struct audited_benchmark
static SCHEMA(audited_schema,
    JUDGEMENT_MEMBERS,
    {VALUE("name", name)},
    {LIST("fields", fields, field_schema)},
    {VALUE("not_audited", not_audited)});
#undef OWNER

#define OWNER struct audit_report
SCHEMA(audit_schema,
    JUDGEMENT_MEMBERS,
    {LIST("benchmarks", benchmarks, audited_schema)});
#undef OWNER
/* clang-format on */

static void add_field(struct audited_benchmark *result, const char *golden, const char *name,
                      const struct field_audit *audit)
{
    struct audited_field *field = PUSH(result->fields);

    *field = (struct audited_field){permanent_text(golden),        permanent_text(name),
                                    permanent_text(audit->rule),   (double)audit->typical,
                                    (double)audit->smallest_nudge, (double)audit->smallest_growth};
    for (int fault = 0; fault < FAULT_COUNT; fault++) {
        enum finding_kind kind = audit->findings[fault];

        if (kind != FAULT_HAD_NO_EFFECT)
            strings_add(kind == FAULT_CAUGHT ? &field->caught : &field->missed, faults[fault].name);
        if (kind != FAULT_MISSED_GROSSLY)
            continue;
        strings_add(&field->gross, faults[fault].name);
        judge(&result->judgement, CAUSE_VALUES,
              "%s: \"%s\" passes when %s: its tolerance is %s, and a typical value is %.3Lg",
              golden, name, faults[fault].meaning, audit->rule, audit->typical);
    }
}

static void add_fields(struct audited_benchmark *result, const struct source *golden,
                       const struct field_audit *audits)
{
    bool any_audited = false, any_signal = false;

    for (size_t i = 0; i < golden->field_count; i++) {
        if (audits[i].audited)
            add_field(result, golden->path, golden->fields[i].name, &audits[i]);
        any_audited |= audits[i].audited;
        any_signal |= audits[i].typical > 0;
    }
    if (any_audited && !any_signal)
        judge(&result->judgement, CAUSE_VALUES,
              "%s: every finite result is 0, so a kernel that never ran may pass", golden->path);
}

/* With a binary golden, `digits` goes by how the output is printed, and there is no output. */
static bool needs_printed_output(const struct request *request, const struct source *golden,
                                 const struct reader *output_reader)
{
    if (!output_reader || (!output_reader->text && output_reader != reader_find("text")))
        return false;
    for (size_t i = 0; i < golden->field_count; i++) {
        const struct field *field = &golden->fields[i];
        struct arena zones = {0};
        struct rule rule;
        enum status status =
            policy_rule(&request->policy, field, field, &zones, &rule, &(struct error){0});

        arena_clear(&zones);
        if (status != STATUS_OK)
            return true;
    }
    return false;
}

static enum status audit_request(const struct request *request, const struct engine *engine,
                                 struct audited_benchmark *result, struct error *error)
{
    struct read_options options = request_read_options(request, true);
    const struct reader *output_reader = request_read_options(request, false).reader;
    struct source *golden;

    TRY(reader_open(request->golden, &options, &golden, error));
    if (output_reader)
        reader_give_rule(output_reader, golden);
    if (needs_printed_output(request, golden, output_reader)) {
        source_close(golden);
        return STATUS_OK;
    }

    struct field_audit *audits = must(calloc(golden->field_count + 1, sizeof *audits));
    enum status status = request_has_two_formats(request)
                             ? STATUS_OK
                             : request_check_applies(request, golden, golden, error);

    if (status == STATUS_OK)
        status = audit_golden(golden, &request->policy, engine, audits, error);
    if (status == STATUS_OK)
        add_fields(result, golden, audits);
    free(audits);
    source_close(golden);
    return status;
}

/* A golden that is a pattern stands for each of its matches. */
static struct strings goldens_of(const struct suite *suite, const struct benchmark *benchmark,
                                 size_t output)
{
    if (benchmark->paths)
        return files_named(suite->golden, benchmark->paths[output].golden);
    return (struct strings){&benchmark->requests[output].golden, 1};
}

struct auditing {
    const struct suite *suite;
    const struct engine *engine;
};

static void audit_benchmark(const struct pool *pool, size_t job, void *found)
{
    const struct auditing *auditing = pool->context;
    const struct benchmark *benchmark = &auditing->suite->manifest.benchmarks[job];
    struct audited_benchmark *result = found;
    struct error error;

    for (size_t i = 0; i < benchmark->request_count; i++) {
        struct strings goldens = goldens_of(auditing->suite, benchmark, i);
        struct request request = benchmark->requests[i];

        EACH (golden, goldens) {
            size_t before = result->fields.count;

            request.golden = *golden;
            if (audit_request(&request, auditing->engine, result, &error) != STATUS_OK)
                judge_status(&result->judgement, STATUS_TROUBLE, &error);
            else if (result->fields.count == before)
                strings_add(&result->not_audited, *golden);
        }
    }
}

void audit_suite(const struct suite *suite, const struct engine *engine,
                 struct audit_report *report)
{
    size_t fields = 0;

    report->benchmarks.items = suite_check_each(
        suite, (struct pool){&audited_schema, audit_benchmark, &(struct auditing){suite, engine}});
    report->benchmarks.count = suite->manifest.count;
    EACH (result, report->benchmarks) {
        result->name = suite->manifest.benchmarks[result - report->benchmarks.items].name;
        fields += result->fields.count;
        judge_like(&report->judgement, &result->judgement);
    }
    if (fields == 0)
        judge(&report->judgement, CAUSE_SETUP,
              "nothing was audited: no golden has results that are numbers");
}

static void add_row(struct table *rows, const char *benchmark, const struct audited_field *field)
{
    TABLE_ROW(
        rows, benchmark, field->name,
        verdict_names[field->gross.count ? VERDICT_FAIL : VERDICT_PASS], field->tolerance,
        real_cell(field->typical), real_cell(field->smallest_error),
        real_cell(field->smallest_scale),
        permanent_printf("%zu/%zu", field->caught.count, field->caught.count + field->missed.count),
        strings_joined(field->missed, ", "));
}

void audit_print(FILE *out, const struct audit_report *report)
{
    size_t counts[VERDICT_ERROR + 1] = {0}, skipped = 0;
    struct table rows = {0};

    TABLE_ROW(&rows, "benchmark", "field", "verdict", "tolerance", "typical", "least error",
              "least scale", "caught", "would pass");
    EACH (benchmark, report->benchmarks) {
        EACH (field, benchmark->fields)
            add_row(&rows, benchmark->name, field);
        EACH (golden, benchmark->not_audited)
            TABLE_ROW(&rows, benchmark->name, *golden, "-", "not audited");
        skipped += benchmark->not_audited.count;
        if (benchmark->judgement.verdict != VERDICT_PASS || benchmark->fields.count) {
            counts[benchmark->judgement.verdict]++;
        } else if (benchmark->not_audited.count == 0) {
            TABLE_ROW(&rows, benchmark->name, "-", "-", "not audited");
            skipped++;
        }
    }
    put_table(out, 0, "llvlrrrrl", rows);
    fputs("\nThe least that is caught: an error in one typical value, and a relative one in all.\n",
          out);
    EACH (benchmark, report->benchmarks)
        put_line(out, 0, "", benchmark->judgement.reason);
    put_coloured(out, report->judgement.verdict, verdict_names[report->judgement.verdict]);
    fprintf(out, ": %zu sound, %zu with gross misses, %zu error%s, %zu not audited\n",
            counts[VERDICT_PASS], counts[VERDICT_FAIL], counts[VERDICT_ERROR],
            PLURAL(counts[VERDICT_ERROR]), skipped);
}
