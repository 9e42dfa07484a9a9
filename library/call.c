#include "library/call.h"

#include <stdlib.h>

#include "readers/binary/public.h"

static const simverify_result no_memory = {
    .verdict = SIMVERIFY_ERROR, .reason = "out of memory", .pattern = "", .diagnosis = ""};

struct call call_begin(void)
{
    struct call call = {.result.shown.verdict = SIMVERIFY_PASS};

    /* A trap would end the program at the first NaN, and flushing to zero would hide errors. */
    fegetenv(&call.callers_settings);
    fesetenv(FE_DFL_ENV);
    return call;
}

const simverify_result *call_end(struct call *call, enum status status)
{
    struct result *copy = malloc(sizeof *copy);

    fesetenv(&call->callers_settings);
    if (!copy)
        return &no_memory;
    if (status == STATUS_OK) {
        *copy = call->result;
    } else {
        *copy = (struct result){.shown.verdict = SIMVERIFY_ERROR};
        append(copy->reason, sizeof copy->reason, "%s", call->error.message);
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
