#include "driver/run/hardware.h"

#include "driver/system/files.h"
#include "driver/system/permanent.h"

#define CARD_SCRIPT "run.sh"

bool is_launched_job(const struct benchmark *benchmark)
{
    return same_text(benchmark->started.path, path_join(benchmark->name, JOB_SCRIPT));
}

static bool is_hardware_run(const struct benchmark *benchmark, const char *folder)
{
    const char *workload = path_join(folder, benchmark->row);

    return is_launched_job(benchmark) && is_folder(workload) &&
           is_absent(path_join(folder, benchmark->name)) &&
           files_matching(workload, "*/" JOB_SCRIPT).count == 0;
}

static const char *moved(const char *path, const char *from, const char *to)
{
    const char *rest = path ? path_within(from, path) : NULL;

    return rest ? path_join(to, rest) : path;
}

static struct named_file without_config(const struct benchmark *benchmark, struct named_file file)
{
    return (struct named_file){
        moved(file.path, benchmark->name, benchmark->row),
        moved(file.pattern, wildcards_escaped(benchmark->name), wildcards_escaped(benchmark->row))};
}

static void add_output(struct benchmark *benchmark, struct request request,
                       struct output_paths paths)
{
    size_t position = benchmark->request_count;

    *PERMANENT_PUSH(benchmark->paths, position) = paths;
    *PERMANENT_PUSH(benchmark->requests, benchmark->request_count) = request;
}

enum status hardware_view(const struct benchmark *benchmark, const char *folder,
                          struct hardware_view *view, struct error *error)
{
    *view = (struct hardware_view){benchmark, benchmark};
    if (!is_hardware_run(benchmark, folder))
        return STATUS_OK;

    const char *script = path_join(benchmark->row, CARD_SCRIPT);
    struct benchmark *simulated = NEW(struct benchmark, 0);
    struct benchmark *on_card =
        NEW(struct benchmark, .name = benchmark->row, .known_failure = benchmark->known_failure,
            .started = {is_absent(path_join(folder, script)) ? NULL : script});

    *simulated = *benchmark;
    simulated->requests = NULL;
    simulated->paths = NULL;
    simulated->request_count = 0;
    simulated->is_captured = false;
    for (size_t i = 0; i < benchmark->request_count; i++) {
        struct output_paths paths = benchmark->paths[i];
        bool is_capture = benchmark->is_captured && i + 1 == benchmark->request_count;

        if (is_capture ||
            (paths.output.pattern && same_text(paths.output.path, benchmark->log.path))) {
            view->left_out = "only result files are compared: run_hw.py keeps no capture or log";
            continue;
        }
        add_output(simulated, benchmark->requests[i], paths);
        paths.output = without_config(benchmark, paths.output);
        add_output(on_card, benchmark->requests[i], paths);
    }
    if (on_card->request_count == 0)
        return TROUBLE(error,
                       "%s: it has no result file, and run_hw.py keeps no capture or log; use "
                       "`simverify run` on the card, or leave it out with --only",
                       path_join(folder, benchmark->row));
    view->simulated = simulated;
    view->on_card = on_card;
    return STATUS_OK;
}
