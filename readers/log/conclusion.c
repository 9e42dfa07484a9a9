/* Turns the evidence into a state and a sentence. */
#include "readers/log/evidence.h"

#include <inttypes.h>
#include <string.h>

const char *const run_state_names[] = {"finished", "stopped-early", "deadlock", "crashed",
                                       "self-check-failed"};

static const enum cause causes[] = {
    [RUN_STOPPED_EARLY] = CAUSE_STOPPED_EARLY,
    [RUN_DEADLOCK] = CAUSE_DEADLOCK,
    [RUN_CRASHED] = CAUSE_CRASHED,
    [RUN_SELF_CHECK_FAILED] = CAUSE_SELF_CHECK_FAILED,
};

static const struct {
    enum run_state state;
    const char *words;
} troubles[TROUBLE_COUNT] = {
    [TROUBLE_DEADLOCK] = {RUN_DEADLOCK, "the simulator found a deadlock"},
    [TROUBLE_LIMIT] = {RUN_STOPPED_EARLY, "the run stopped early, at a limit of the simulator's"},
    [TROUBLE_KILLED] = {RUN_STOPPED_EARLY, "the run was killed"},
    [TROUBLE_STOP_CODE] = {RUN_STOPPED_EARLY, "the run was stopped early"},
    [TROUBLE_FATAL] = {RUN_CRASHED, "the run crashed on the simulator's error"},
    [TROUBLE_CRASH] = {RUN_CRASHED, "the run crashed"},
    [TROUBLE_EXIT_CODE] = {RUN_CRASHED, "the run crashed"},
    [TROUBLE_NO_LAUNCH] = {RUN_CRASHED, "the run crashed before any kernel was launched"},
    [TROUBLE_EMPTY] = {RUN_STOPPED_EARLY, "the run stopped early: its log is empty"},
    [TROUBLE_NO_END] = {RUN_STOPPED_EARLY, "the run stopped early"},
    [TROUBLE_SELF_CHECK] = {RUN_SELF_CHECK_FAILED, "the benchmark's self-check failed"},
};

/* What a shell's exit code stands for, or NULL. */
static const char *stopped_by(int exit_code)
{
    switch (exit_code) {
    case 124:
        return "its time limit";
    case 130:
        return "SIGINT";
    case 137:
        return "SIGKILL, as from a scheduler or a lack of memory";
    case 143:
        return "SIGTERM";
    default:
        return NULL;
    }
}

static void explain(const struct evidence *evidence, const struct log_request *request,
                    enum trouble trouble, char reason[MESSAGE_SIZE])
{
    const struct finding *finding = &evidence->findings[trouble];
    bool is_last = finding->run == evidence->earlier_runs;
    int code = is_last ? request->exit_code : 0;

    append(reason, MESSAGE_SIZE, "%s: ", request->path);
    if (evidence->earlier_runs)
        append(reason, MESSAGE_SIZE,
               "run %" PRIu64 " of %" PRIu64 " in this log: ", finding->run + 1,
               evidence->earlier_runs + 1);
    append(reason, MESSAGE_SIZE, "%s", troubles[trouble].words);
    if (trouble == TROUBLE_STOP_CODE)
        append(reason, MESSAGE_SIZE, " by %s (exit code %d)", stopped_by(code), code);
    else if (troubles[trouble].state == RUN_CRASHED && code > 0)
        append(reason, MESSAGE_SIZE, " with exit code %d", code);
    if (finding->kernel[0])
        append(reason, MESSAGE_SIZE, ", in kernel %s", finding->kernel);
    if (trouble == TROUBLE_NO_END)
        append(reason, MESSAGE_SIZE, "%s: the log lacks the simulator's %s",
               is_last ? ", or is still going" : "", finding->simulator->end);
    if (finding->line[0])
        append(reason, MESSAGE_SIZE, ": \"%s\"", finding->line);
}

/* GPGPU-Sim exits 1 at a limit, and a program whose kernels were cut short fails its own check. */
static bool is_only_at_instruction_limit(const struct evidence *evidence, int exit_code)
{
    for (enum trouble trouble = 0; trouble < TROUBLE_COUNT; trouble++)
        if (evidence->findings[trouble].is_found && trouble != TROUBLE_LIMIT &&
            trouble != TROUBLE_EXIT_CODE && trouble != TROUBLE_SELF_CHECK)
            return false;

    const struct finding *limit = &evidence->findings[TROUBLE_LIMIT];
    const struct finding *check = &evidence->findings[TROUBLE_SELF_CHECK];
    return limit->is_found && !evidence->saw_other_limit && exit_code <= 1 &&
           (!check->is_found || check->run >= limit->run);
}

static void describe_run(const struct run_evidence *run, struct log_summary *summary)
{
    summary->is_simulator = true;
    summary->simulator = run->simulator->name;
    summary->is_trace_mode = run->simulator->replays_traces;
    memcpy(summary->version, run->version, LOG_QUOTE_SIZE);
    summary->has_kernels = run->simulator->shows_launches;
    summary->kernels = run->launches;
    summary->has_cycles = run->has_figure[FIGURE_CYCLES];
    summary->has_statistics = run->has_figure[FIGURE_INSTRUCTIONS] || run->has_figure[FIGURE_IPC] ||
                              (summary->has_cycles && summary->has_kernels);
    summary->cycles = run->figures[FIGURE_CYCLES];
    summary->instructions = run->figures[FIGURE_INSTRUCTIONS];
    summary->ipc = run->ipc;
    summary->launch = run->shape;
    summary->launch.warp = run->simulator->warp;
}

void evidence_conclude(struct evidence *evidence, const struct log_request *request,
                       struct log_summary *summary)
{
    enum trouble trouble = 0;

    evidence_end_run(evidence);
    if (request->exit_code > 0)
        evidence_add_trouble(
            evidence, stopped_by(request->exit_code) ? TROUBLE_STOP_CODE : TROUBLE_EXIT_CODE, NULL);
    if (evidence->run.simulator)
        describe_run(&evidence->run, summary);
    summary->self_check_passed =
        evidence->run.saw_success && !evidence->findings[TROUBLE_SELF_CHECK].is_found;
    while (trouble < TROUBLE_COUNT && !evidence->findings[trouble].is_found)
        trouble++;
    if (trouble == TROUBLE_COUNT)
        return;
    summary->run = troubles[trouble].state;
    summary->cause = causes[summary->run];
    summary->at_instruction_limit = is_only_at_instruction_limit(evidence, request->exit_code);
    memcpy(summary->evidence, evidence->findings[trouble].line, LOG_QUOTE_SIZE);
    memcpy(summary->kernel, evidence->findings[trouble].kernel, LOG_QUOTE_SIZE);
    explain(evidence, request, trouble, summary->reason);
}
