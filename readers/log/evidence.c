#include "readers/log/evidence.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void quote(char text[LOG_QUOTE_SIZE], const char *from, size_t length)
{
    while (length > 0 && strchr(" \t", from[length - 1]))
        length--;
    snprintf(text, LOG_QUOTE_SIZE, "%.*s", (int)(length < LOG_QUOTE_SIZE ? length : LOG_QUOTE_SIZE),
             from);
}

void evidence_add_trouble(struct evidence *evidence, enum trouble trouble, const char *line)
{
    const struct run_evidence *run = &evidence->run;
    struct finding *finding = &evidence->findings[trouble];

    if (finding->is_found)
        return;
    *finding = (struct finding){true, evidence->earlier_runs, run->simulator};
    if (line) {
        line += strspn(line, " \t");
        quote(finding->line, line, strlen(line));
    }
    /* At a limit the statistics come first, though the kernel did not end. */
    if (trouble == TROUBLE_LIMIT || (run->is_running && trouble != TROUBLE_SELF_CHECK))
        memcpy(finding->kernel, run->kernel, LOG_QUOTE_SIZE);
}

static bool has_reached(const struct run_evidence *run, enum figure total)
{
    uint64_t limit = run->figures[FIGURE_MAX_CYCLES + total];

    return limit > 0 && run->figures[total] >= limit;
}

static bool is_instruction_limit(const struct run_evidence *run)
{
    if (run->saw_instruction_limit || has_reached(run, FIGURE_INSTRUCTIONS))
        return true;
    return run->has_figure[FIGURE_INSTRUCTIONS] && !run->has_figure[FIGURE_MAX_INSTRUCTIONS] &&
           !has_reached(run, FIGURE_CYCLES) && !has_reached(run, FIGURE_BLOCKS);
}

void evidence_end_run(struct evidence *evidence)
{
    struct run_evidence *run = &evidence->run;

    if (!run->simulator)
        return;
    /* A simulator that reaches its limit as a kernel ends may not say so. */
    if (has_reached(run, FIGURE_CYCLES) || has_reached(run, FIGURE_INSTRUCTIONS) ||
        (has_reached(run, FIGURE_BLOCKS) && run->simulator->ends_each_launch)) {
        run->saw_limit = true;
        evidence_add_trouble(evidence, TROUBLE_LIMIT, NULL);
    }
    evidence->saw_other_limit |= run->saw_limit && !is_instruction_limit(run);
    if (run->simulator->shows_launches && run->launches == 0)
        evidence_add_trouble(evidence, TROUBLE_NO_LAUNCH, NULL);
    if (run->simulator->end && !run->saw_end)
        evidence_add_trouble(evidence, TROUBLE_NO_END, NULL);
}

static void begin_run(struct evidence *evidence)
{
    if (evidence->run.simulator) {
        evidence_end_run(evidence);
        evidence->earlier_runs++;
    }
    evidence->run = (struct run_evidence){0};
}

static void name_kernel(struct run_evidence *run, const char *name)
{
    name += strspn(name, " \t'");
    quote(run->kernel, name, strcspn(name, " \t'"));
    run->is_running = true;
}

static void name_version(struct evidence *evidence, const char *message)
{
    char version[LOG_QUOTE_SIZE];

    message += strspn(message, "* ");
    quote(version, message, strcspn(message, "*"));
    evidence->run.version[0] = '\0';
    append(evidence->run.version, LOG_QUOTE_SIZE, "%s%s%s", evidence->build,
           evidence->build[0] ? ", " : "", version);
    evidence->build[0] = '\0';
}

static void read_figures(struct run_evidence *run, const char *message)
{
    for (const struct known_figure *known = run->simulator->figures; known && known->pattern;
         known++) {
        const char *value = pattern_match(known->pattern, message);

        if (!value || !strchr(" \t=0123456789", *value))
            continue;
        value += strspn(value, " \t=");
        run->has_figure[known->figure] = true;
        run->figures[known->figure] = *value == '-' ? 0 : strtoull(value, NULL, 10);
        if (known->figure == FIGURE_IPC)
            run->ipc = strtod(value, NULL);
    }
}

/* Reads "(4,2,1)" after the pattern. */
static void read_sizes(const char *pattern, const char *text, uint64_t sizes[3])
{
    text = pattern_match(pattern, text);
    for (int axis = 0; text && axis < 3; axis++) {
        char *end;

        sizes[axis] = strtoull(text, &end, 10);
        text = *end == ',' ? end + 1 : NULL;
    }
}

static void add_launch(struct run_evidence *run, const char *name)
{
    struct launch shape = {0};

    read_sizes("%gridDim= (", name, shape.grid);
    read_sizes("%blockDim = (", name, shape.block);
    if (!shape.grid[2] || !shape.block[2] ||
        (run->launches > 0 && (memcmp(shape.grid, run->shape.grid, sizeof shape.grid) != 0 ||
                               memcmp(shape.block, run->shape.block, sizeof shape.block) != 0)))
        shape = (struct launch){0};
    run->shape = shape;
    run->launches++;
    run->saw_end = false;
    if (!run->is_on_a_core)
        name_kernel(run, name);
}

static void add_running_kernel(struct evidence *evidence, const char *name)
{
    struct run_evidence *run = &evidence->run;
    struct finding *fatal = &evidence->findings[TROUBLE_FATAL];

    name_kernel(run, name);
    run->is_on_a_core = true;
    /* A simulator that shows no launches names the kernel after its error. */
    if (fatal->is_found && !fatal->kernel[0] && !run->simulator->shows_launches)
        memcpy(fatal->kernel, run->kernel, LOG_QUOTE_SIZE);
}

void evidence_add_message(struct evidence *evidence, const struct simulator *simulator,
                          const struct split_line *split, bool is_ended)
{
    struct run_evidence *run = &evidence->run;
    const char *message = split->message;

    if (split->sign == SIGN_BUILD) {
        quote(evidence->build, message, strlen(message));
        return;
    }
    if (split->sign == SIGN_START ||
        (split->sign == SIGN_LAUNCH && run->saw_end && !simulator->ends_each_launch))
        begin_run(evidence);
    run->simulator = simulator;
    if (split->sign != SIGN_NONE && is_ended)
        read_figures(run, message);
    switch (split->sign) {
    case SIGN_START:
    case SIGN_VERSION:
        if (strcasestr(message, "version"))
            name_version(evidence, message);
        break;
    case SIGN_LAUNCH:
        add_launch(run, split->detail);
        break;
    case SIGN_KERNEL:
        add_running_kernel(evidence, split->detail);
        break;
    case SIGN_STATISTICS_END:
        run->is_running = run->is_on_a_core = false;
        run->saw_end |= simulator->ends_each_launch;
        break;
    case SIGN_END:
        run->saw_end = true;
        break;
    case SIGN_INSTRUCTION_LIMIT:
        run->saw_instruction_limit = run->saw_end = true;
        /* Falls through. */
    case SIGN_LIMIT:
        run->saw_limit = true;
        evidence_add_trouble(evidence, TROUBLE_LIMIT, message);
        break;
    case SIGN_DEADLOCK:
        evidence_add_trouble(evidence, TROUBLE_DEADLOCK, message);
        break;
    case SIGN_FATAL:
        evidence_add_trouble(evidence, TROUBLE_FATAL, message);
        break;
    default:
        break;
    }
}
