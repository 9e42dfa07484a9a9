#include "driver/commands/tuning/auditing.h"

#include <stdlib.h>

#include "compare/tuning/audit.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"

static void condemn(json_t *result, enum verdict verdict, const char *reason)
{
    if (verdict > get_verdict(result))
        set_verdict(result, verdict, reason);
}

static void add_field(json_t *result, const char *golden, const char *name,
                      const struct field_audit *audit)
{
    static const char *const lists[] = {
        [FAULT_CAUGHT] = "caught", [FAULT_MISSED] = "missed", [FAULT_MISSED_GROSSLY] = "gross"};
    json_t *field = json_object();

    json_array_append_new(list_at(result, "fields"), field);
    set_text(field, "golden", golden);
    set_text(field, "name", name);
    set_text(field, "tolerance", audit->rule);
    set_real(field, "typical", audit->typical);
    set_real(field, "smallest_error", audit->smallest_nudge);
    set_real(field, "smallest_scale", audit->smallest_growth);
    for (size_t kind = FAULT_CAUGHT; kind < COUNT_OF(lists); kind++)
        list_at(field, lists[kind]);
    for (int fault = 0; fault < FAULT_COUNT; fault++) {
        enum finding_kind kind = audit->findings[fault];

        if (kind == FAULT_MISSED_GROSSLY) {
            json_array_append_new(list_at(field, "missed"), json_string(faults[fault].name));
            condemn(
                result, VERDICT_FAIL,
                permanent_printf("%s: \"%s\" passes when %s: its tolerance is %s, and a typical "
                                 "value is %.3Lg",
                                 golden, name, faults[fault].meaning, audit->rule, audit->typical));
        }
        if (kind != FAULT_HAD_NO_EFFECT)
            json_array_append_new(list_at(field, lists[kind]), json_string(faults[fault].name));
    }
}

static void add_fields(json_t *result, const struct source *golden,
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
        condemn(
            result, VERDICT_FAIL,
            permanent_printf("%s: every finite result is 0, so a kernel that never ran may pass",
                             golden->path));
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
                                 json_t *result, struct error *error)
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
    enum status status = audit_golden(golden, &request->policy, engine, audits, error);
    if (status == STATUS_OK)
        add_fields(result, golden, audits);
    free(audits);
    source_close(golden);
    return status;
}

static json_t *audit_benchmark(void *engine, const struct benchmark *benchmark)
{
    json_t *result = json_object();
    struct error error;

    set_verdict(result, VERDICT_PASS, NULL);

    const json_t *fields = list_at(result, "fields");
    json_t *left_out = list_at(result, "not_audited");
    for (size_t i = 0; i < benchmark->request_count; i++) {
        const struct request *request = &benchmark->requests[i];
        size_t before = json_array_size(fields);

        if (audit_request(request, engine, result, &error) != STATUS_OK)
            condemn(result, VERDICT_ERROR, error.message);
        else if (json_array_size(fields) == before)
            json_array_append_new(left_out, json_text(request->golden));
    }
    return result;
}

json_t *audit_suite(const struct suite *suite, struct engine engine)
{
    json_t *results = suite_check_each(suite, audit_benchmark, &engine);
    json_t *report = json_object(), *result;
    size_t job, fields = 0;

    set_verdict(report, VERDICT_PASS, NULL);
    json_array_foreach (results, job, result) {
        set_text(result, "name", suite->manifest.benchmarks[job].name);
        fields += json_array_size(json_object_get(result, "fields"));
        condemn(report, get_verdict(result), get_text(result, "reason"));
    }
    if (fields == 0)
        condemn(report, VERDICT_ERROR,
                "nothing was audited: no golden has results that are numbers");
    json_object_set_new(report, "benchmarks", results);
    return json_document(report);
}

static void add_row(json_t *rows, const json_t *benchmark, const json_t *field)
{
    const json_t *missed = json_object_get(field, "missed"), *fault;
    size_t caught = json_array_size(json_object_get(field, "caught")), position;
    char names[MESSAGE_SIZE] = "", score[FIGURE_SIZE];
    bool is_gross = json_array_size(json_object_get(field, "gross"));

    json_array_foreach (missed, position, fault)
        append(names, sizeof names, "%s%s", position ? ", " : "", json_string_value(fault));
    snprintf(score, sizeof score, "%zu/%zu", caught, caught + json_array_size(missed));
    TABLE_ROW(rows, get_text(benchmark, "name"), get_text(field, "name"),
              verdict_names[is_gross ? VERDICT_FAIL : VERDICT_PASS], get_text(field, "tolerance"),
              REAL_CELL(field, "typical"), REAL_CELL(field, "smallest_error"),
              REAL_CELL(field, "smallest_scale"), score, names);
}

void audit_print(FILE *out, const json_t *report)
{
    const json_t *benchmarks = json_object_get(report, "benchmarks"), *benchmark, *field;
    json_t *rows = json_array();
    size_t position, row, counts[VERDICT_ERROR + 1] = {0}, skipped = 0;

    TABLE_ROW(rows, "benchmark", "field", "verdict", "tolerance", "typical", "least error",
              "least scale", "caught", "would pass");
    json_array_foreach (benchmarks, position, benchmark) {
        const json_t *fields = json_object_get(benchmark, "fields");
        const json_t *left_out = json_object_get(benchmark, "not_audited");
        const char *name = get_text(benchmark, "name");
        enum verdict verdict = get_verdict(benchmark);

        json_array_foreach (fields, row, field)
            add_row(rows, benchmark, field);
        json_array_foreach (left_out, row, field)
            TABLE_ROW(rows, name, json_string_value(field), "-", "not audited");
        skipped += json_array_size(left_out);
        if (verdict != VERDICT_PASS || json_array_size(fields)) {
            counts[verdict]++;
        } else if (json_array_size(left_out) == 0) {
            TABLE_ROW(rows, name, "-", "-", "not audited");
            skipped++;
        }
    }
    put_table(out, 0, "llvlrrrrl", rows);
    fputs("\nThe least that is caught: an error in one typical value, and a relative one in all.\n",
          out);
    json_array_foreach (benchmarks, position, benchmark) {
        if (get_verdict(benchmark) != VERDICT_PASS) {
            put_text(out, get_text(benchmark, "reason"));
            fputc('\n', out);
        }
    }
    put_coloured(out, get_verdict(report), get_text(report, "verdict"));
    fprintf(out, ": %zu sound, %zu with gross misses, %zu error%s, %zu not audited\n",
            counts[VERDICT_PASS], counts[VERDICT_FAIL], counts[VERDICT_ERROR],
            PLURAL(counts[VERDICT_ERROR]), skipped);
}
