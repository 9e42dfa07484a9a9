#include "library/result.h"

#include <stdlib.h>

#include "readers/binary/public.h"

static const simverify_result no_memory = {SIMVERIFY_ERROR, "out of memory", "", ""};

const simverify_result *result_hand_over(const struct result *result, enum status status,
                                         const struct error *error)
{
    struct result *copy = malloc(sizeof *copy);

    if (!copy)
        return &no_memory;
    if (status == STATUS_OK) {
        *copy = *result;
    } else {
        *copy = (struct result){.shown.verdict = SIMVERIFY_ERROR};
        append(copy->reason, sizeof copy->reason, "%s", error->message);
    }
    copy->shown.reason = copy->reason;
    copy->shown.diagnosis = copy->diagnosis;
    if (!copy->shown.pattern)
        copy->shown.pattern = "";
    return &copy->shown;
}

void simverify_result_free(const simverify_result *result)
{
    if (result != &no_memory)
        free((void *)result);
}

const char *simverify_version(void)
{
    return SIMVERIFY_VERSION;
}

enum status array_field(const simverify_array *array, const char *role, uint64_t dims[MAX_RANK],
                        struct field *field, struct error *error)
{
    if (!array)
        return TROUBLE(error, "%s: the pointer is null", role);
    *field = (struct field){.name = "values", .detail = array->data};
    if (public_field(array->type, array->rank, array->shape, dims, field, error) != STATUS_OK)
        return TROUBLE(error, "%s: %s", role, error->message);
    if (!array->data && field->shape.count)
        return TROUBLE(error, "%s: its data is null", role);
    return STATUS_OK;
}
