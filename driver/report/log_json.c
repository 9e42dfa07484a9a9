#include "driver/report/log_json.h"

json_t *log_json(const struct log_request *request, const struct log_summary *summary)
{
    json_t *log = json_object();

    set_text(log, "path", request->path);
    set_text(log, "run", run_state_names[summary->run]);
    set_text(log, "reason", summary->run == RUN_FINISHED ? NULL : summary->reason);
    json_object_set_new(log, "self_check_passed", json_boolean(summary->self_check_passed));
    json_object_set_new(log, "trace_mode", json_boolean(summary->is_trace_mode));
    if (summary->is_simulator)
        set_count(log, "kernels", summary->kernels);
    if (summary->has_statistics) {
        set_count(log, "cycles", summary->cycles);
        set_count(log, "instructions", summary->instructions);
        set_real(log, "ipc", summary->ipc);
    }
    set_text(log, "tail", summary->tail);
    return log;
}
