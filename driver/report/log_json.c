#include "driver/report/log_json.h"

json_t *log_json(const struct log_request *request, const struct log_summary *summary)
{
    json_t *log = json_object();

    set_text(log, "path", request->path);
    set_text(log, "run", run_state_names[summary->run]);
    set_text(log, "reason", summary->run == RUN_FINISHED ? NULL : summary->reason);
    json_object_set_new(log, "self_check_passed", json_boolean(summary->self_check_passed));
    json_object_set_new(log, "trace_mode", json_boolean(summary->is_trace_mode));
    set_text(log, "evidence", summary->evidence[0] ? summary->evidence : NULL);
    set_text(log, "kernel", summary->kernel[0] ? summary->kernel : NULL);
    set_text(log, "simulator", summary->simulator);
    set_text(log, "simulator_version", summary->version[0] ? summary->version : NULL);
    if (summary->at_instruction_limit)
        json_object_set_new(log, "at_instruction_limit", json_true());
    if (summary->has_kernels)
        set_count(log, "kernels", summary->kernels);
    if (summary->has_cycles)
        set_count(log, "cycles", summary->cycles);
    if (summary->has_statistics) {
        set_count(log, "instructions", summary->instructions);
        set_real(log, "ipc", summary->ipc);
    }
    set_text(log, "tail", summary->tail);
    return log;
}
