#include "driver/run/path_conflicts.h"

#include <string.h>

#include "driver/run/plan.h"
#include "driver/system/files.h"
#include "driver/system/json.h"
#include "driver/system/permanent.h"

/* `owners` maps each file that is spoken for to its owner's description. */
static void claim_goldens(json_t *owners, const struct benchmark *benchmark, const char *against)
{
    for (size_t i = 0; i < benchmark->request_count; i++) {
        const struct request *request = &benchmark->requests[i];
        const char *golden = path_absolute(request->golden);

        if (!against || strcmp(golden, path_absolute(request->output)) != 0)
            json_object_set_new_nocheck(
                owners, golden,
                json_string("a golden (are --outputs and --golden the same folder?)"));
        if (against)
            json_object_set_new_nocheck(
                owners, path_absolute(path_join(against, benchmark->paths[i].output.path)),
                json_string("in the run to compare against"));
    }
}

static enum status claim(json_t *owners, const char *name, const char *file, struct error *error)
{
    const char *path = path_absolute(file), *owner = get_text(owners, path);
    const char *own = permanent_printf("written by \"%s\"", name);

    if (owner[0] && strcmp(owner, own) != 0)
        return TROUBLE(error, "\"%s\" would write %s, which is %s; give it a path of its own", name,
                       file, owner);
    json_object_set_new_nocheck(owners, path, json_text(own));
    return STATUS_OK;
}

static enum status claim_files(json_t *owners, const struct benchmark *benchmark,
                               const char *outputs, struct error *error)
{
    const char *name = benchmark->name;

    TRY(claim(owners, name, plan_stream(benchmark, outputs, benchmark->log, "log"), error));
    TRY(claim(owners, name, plan_stream(benchmark, outputs, benchmark->stderr_log, "stderr"),
              error));
    for (size_t i = 0; i < benchmark->request_count; i++)
        TRY(claim(owners, name, benchmark->requests[i].output, error));
    return STATUS_OK;
}

enum status check_path_conflicts(const struct manifest *manifest, const char *outputs,
                                 const char *against, struct error *error)
{
    json_t *owners = json_object();
    enum status status = STATUS_OK;

    for (size_t i = 0; i < manifest->count; i++)
        claim_goldens(owners, &manifest->benchmarks[i], against);
    for (size_t i = 0; status == STATUS_OK && i < manifest->count; i++)
        if (manifest->benchmarks[i].command)
            status = claim_files(owners, &manifest->benchmarks[i], outputs, error);
    json_decref(owners);
    return status;
}
