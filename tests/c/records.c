/*
 * Compares two tables of records twice: with their fields declared as stored together, and apart.
 * The results must agree, and together each record must be read once for each pass that the rule
 * needs. Also checks when an observer may stop a comparison.
 */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compare/compare.h"

enum {
    ROWS = 150,
    COLUMNS = 70,
    RECORDS = ROWS * COLUMNS,
    MEMBERS = 9,
    LONGEST = 3 /* Member m is an array of 1 + m % LONGEST values. */
};

struct table {
    struct source source;
    float (*values)[RECORDS * LONGEST];
    uint64_t damaged_record;
    _Atomic uint64_t records_read;
};

struct seen {
    struct field_result fields[MEMBERS];
    size_t count;
    enum status answer;
};

static const uint64_t record_dims[] = {ROWS, COLUMNS};
static const struct shape record_shape = {2, record_dims, RECORDS};
static float golden_values[MEMBERS][RECORDS * LONGEST], actual_values[MEMBERS][RECORDS * LONGEST];
static int failures;

#define EXPECT(condition)                                                                          \
    ((condition) ? 0 : (printf("line %d: %s\n", __LINE__, #condition), failures++))

static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    (void)cursor, (void)error;
    memcpy(values, ((struct table *)source)->values[field - source->fields] + first,
           count * sizeof(float));
    return STATUS_OK;
}

static enum status read_records(struct source *source, const struct field_buffer *members,
                                size_t member_count, const struct box *box, struct cursor *cursor,
                                struct error *error)
{
    struct table *table = (struct table *)source;
    uint64_t count = box_count(&record_shape, box);

    if (count > 1000)
        return STATUS_TOO_BIG;
    for (uint64_t at = 0; at < count; at++) {
        uint64_t record = box_index(&record_shape, box, at);

        if (record == table->damaged_record)
            return BAD_DATA(error, "%s: damaged", source->path);
        for (size_t i = 0; i < member_count; i++) {
            uint64_t length = members[i].field->shape.count / RECORDS;

            TRY(read_range(source, members[i].field, record * length, length,
                           (float *)members[i].values + at * length, cursor, error));
        }
    }
    table->records_read += count;
    return STATUS_OK;
}

static struct table *table_new(const char *path, float (*values)[RECORDS * LONGEST], bool together)
{
    static const struct source_ops ops = {.read_range = read_range, .read_records = read_records};
    struct table *table = source_new(sizeof *table, &ops, path);
    struct error error;

    if (!table)
        exit(2);
    table->values = values;
    table->damaged_record = UINT64_MAX;
    for (int member = 0; member < MEMBERS; member++) {
        const uint64_t dims[] = {ROWS, COLUMNS, 1 + (uint64_t)member % LONGEST};
        const char name[] = {(char)('a' + member), '\0'};
        struct field field = {.name = name, .type = DTYPE_F32};

        field.records = together ? &record_shape : NULL;
        shape_init(&field.shape, dims[2] > 1 ? 3 : 2, dims);
        if (source_add_field(&table->source, &field, &error) != STATUS_OK)
            exit(2);
    }
    return table;
}

static enum status observe(void *context, const struct field_result *field, struct error *error)
{
    struct seen *seen = context;

    (void)error;
    seen->fields[seen->count++] = *field;
    return seen->answer;
}

/* Returns how many times the golden's records were read. */
static uint64_t compare(const struct policy *policy, bool together, const uint64_t damaged[2],
                        struct seen *seen, struct file_result *result)
{
    struct table *golden = table_new("golden", golden_values, together);
    struct table *actual = table_new("output", actual_values, together);
    struct engine engine = engine_default();

    if (damaged) {
        golden->damaged_record = damaged[0];
        actual->damaged_record = damaged[1];
    }
    engine.threads = 3;
    seen->count = 0;
    compare_sources(&golden->source, &actual->source, policy, &engine,
                    &(struct observer){observe, seen}, result);

    uint64_t passes = golden->records_read / RECORDS;
    source_close(&golden->source);
    source_close(&actual->source);
    return passes;
}

static void check_agreement(const struct policy *policy, uint64_t passes, enum cause cause)
{
    static struct seen together, apart;
    struct file_result joint, single;

    EXPECT(compare(policy, true, NULL, &together, &joint) == passes);
    EXPECT(compare(policy, false, NULL, &apart, &single) == 0);
    EXPECT(joint.cause == cause && single.cause == cause);
    EXPECT(strcmp(joint.reason, single.reason) == 0);
    EXPECT(joint.compared == single.compared && joint.outliers == single.outliers);
    EXPECT(together.count == MEMBERS && apart.count == MEMBERS);
    for (int i = 0; i < MEMBERS; i++) {
        const struct field_result *left = &together.fields[i], *right = &apart.fields[i];

        EXPECT(left->cause == right->cause && strcmp(left->reason, right->reason) == 0);
        EXPECT(left->tally.mismatches == right->tally.mismatches);
        EXPECT(left->whole_errors[WHOLE_L2] == right->whole_errors[WHOLE_L2]);
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            EXPECT(left->tally.largest[measure].index == right->tally.largest[measure].index);
    }
}

static void check_rules(void)
{
    const char *left_out[] = {"a", "d", "e"};
    struct policy policy = {0};
    struct rule *rule = &policy.general.rule;

    check_agreement(&policy, 1, CAUSE_VALUES);
    policy.exclude = (struct strings){left_out, COUNT_OF(left_out)};
    check_agreement(&policy, 1, CAUSE_VALUES);
    policy.general.has_tolerance = true;
    rule->tolerance.peak = 0.1;
    check_agreement(&policy, 2, CAUSE_NONE);
    rule->whole[WHOLE_L2] = (struct whole_bound){true, 1e-9};
    check_agreement(&policy, 3, CAUSE_SUM);
    *rule = (struct rule){.outliers = {.count = 5, .cap.abs = 1}};
    policy.general.has_outliers = true;
    check_agreement(&policy, 2, CAUSE_NONE);
    rule->outliers.cap.abs = 0.1;
    check_agreement(&policy, 2, CAUSE_VALUES);
}

static void check_damage_and_stopping(void)
{
    static struct seen seen;
    struct policy policy = {0};
    struct file_result result;

    compare(&policy, true, (uint64_t[]){UINT64_MAX, 5}, &seen, &result);
    EXPECT(result.cause == CAUSE_MALFORMED && result.failed_fields == MEMBERS);
    compare(&policy, true, (uint64_t[]){RECORDS - 1, 5}, &seen, &result);
    EXPECT(result.cause == CAUSE_BAD_GOLDEN);

    /* The first two members are right, so the wish to stop is not granted before the third. */
    seen.answer = STATUS_STOP;
    compare(&policy, false, NULL, &seen, &result);
    EXPECT(result.cause == CAUSE_VALUES && seen.count == 3);
    EXPECT(result.unjudged_fields == MEMBERS - 3);
}

int main(void)
{
    for (int member = 0; member < MEMBERS; member++) {
        for (int at = 0; at < RECORDS * LONGEST; at++)
            golden_values[member][at] = actual_values[member][at] = (float)(at % 97 + member);
        for (int at = 0; member > 1 && at < 3; at++)
            actual_values[member][member * 211 + at * 3001] += 0.25F * (float)(at + 1);
    }
    check_rules();
    check_damage_and_stopping();
    return failures > 0;
}
