#include "readers/log/clues.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where a clue was found. A program may leave a line unfinished, so it can be anywhere in one. */
struct sighting {
    const char *passage, *at, *after;
};

static bool begins(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool comes_after(const struct sighting *seen, const char *at, const char *before)
{
    size_t length = strlen(before);

    return length <= (size_t)(at - seen->passage) + 1 && memcmp(at - length, before, length) == 0;
}

static const char *before_blanks(const struct sighting *seen, const char *at)
{
    while (at > seen->passage && isblank((unsigned char)at[-1]))
        at--;
    return at;
}

static bool starts_line(const struct sighting *seen, const char *at)
{
    return before_blanks(seen, at)[-1] == '\n';
}

static bool ends_line(const char *at)
{
    at += strspn(at, ".! \t");
    return *at == '\n' || *at == '\0';
}

static void quote_first(char quote[QUOTE_SIZE], const struct sighting *seen)
{
    const char *from = seen->at;

    if (quote[0])
        return;
    while (from > seen->passage && from[-1] != '\n' && seen->at - from < QUOTE_SIZE / 4)
        from--;
    snprintf(quote, QUOTE_SIZE, "%.*s", (int)strcspn(from, "\n"), from);
}

/* A log may hold several runs, and only the last one's exit marker shows that it is whole. */
static void on_milestone(struct log_clues *clues, const struct sighting *seen, bool is_exit)
{
    if (!clues->milestone || seen->at > clues->milestone) {
        clues->milestone = seen->at;
        clues->saw_exit = is_exit;
    }
}

static void on_launch(struct log_clues *clues, const struct sighting *seen)
{
    clues->summary->is_simulator = true;
    clues->summary->kernels++;
    on_milestone(clues, seen, false);
}

static void on_simulator(struct log_clues *clues, const struct sighting *seen)
{
    static const char *const voices[] = {":", " PTX", " uArch", " API", " **", " Simulator"};
    const char *rest = seen->after;

    for (size_t i = 0; i < COUNT_OF(voices); i++)
        clues->summary->is_simulator |= begins(rest, voices[i]);
    if (begins(rest, " PTX: pushing kernel"))
        on_launch(clues, seen);
    else if (begins(rest, " Simulator Version"))
        on_milestone(clues, seen, false);
    else if (begins(rest, ": *** exit detected ***"))
        on_milestone(clues, seen, true);
    else if (begins(rest, ": ** break due to reaching the maximum cycles"))
        quote_first(clues->limit, seen);
    else if (begins(rest, " uArch: ERROR ** deadlock detected"))
        quote_first(clues->deadlock, seen);
}

static void on_trace_launch(struct log_clues *clues, const struct sighting *seen)
{
    clues->summary->is_trace_mode = true;
    on_launch(clues, seen);
}

/* The value after "NAME =", or NULL. One that the end of the log cuts short is not a value. */
static const char *total_value(const char *text, const char *name)
{
    if (!begins(text, name))
        return NULL;
    text += strlen(name);
    text += strspn(text, " \t");
    return *text == '=' && strchr(text, '\n') ? text + 1 : NULL;
}

static void on_total(struct log_clues *clues, const struct sighting *seen)
{
    struct log_summary *summary = clues->summary;
    const char *cycles = total_value(seen->after, "sim_cycle");
    const char *instructions = total_value(seen->after, "sim_insn");
    const char *ipc = total_value(seen->after, "ipc");

    if (cycles)
        summary->cycles = strtoull(cycles, NULL, 10);
    if (instructions)
        summary->instructions = strtoull(instructions, NULL, 10);
    if (ipc)
        summary->ipc = strtod(ipc, NULL);
    summary->has_statistics |= cycles || instructions || ipc;
}

/* "PASSED", "Test PASSED" or "Checking result...PASSED.", but not "NOT PASSED" or "0 PASSED". */
static void on_passed(struct log_clues *clues, const struct sighting *seen)
{
    const char *lead = before_blanks(seen, seen->at);

    if (ends_line(seen->after) &&
        (lead[-1] == '\n' || comes_after(seen, lead, "...") ||
         (comes_after(seen, lead, "Test") && starts_line(seen, lead - 4))))
        clues->saw_success = true;
}

/* "0 FAILED" and "3 PASSED, 0 FAILED" count failures, but "Device 0 FAILED" is one. */
static bool follows_count_of_none(const struct sighting *seen)
{
    static const char *const leads[] = {"PASSED", "passed", "tests", " /", " and"};
    const char *lead = before_blanks(seen, seen->at);

    if (!comes_after(seen, lead, "0") || lead == seen->passage)
        return false;
    lead = before_blanks(seen, lead - 1);
    for (size_t i = 0; i < COUNT_OF(leads); i++)
        if (comes_after(seen, lead, leads[i]))
            return true;
    return strchr("\n,;:(|", lead[-1]);
}

/* As in "FAILED: 3 errors" or "FAILED: 0 != 42", but not "FAILED: 0, SKIPPED: 1". */
static bool has_details(const char *after)
{
    if (*after != ':')
        return false;
    after += 1 + strspn(after + 1, " \t");
    if (*after != '0' || isalnum((unsigned char)after[1]))
        return true;

    const char *next = after + 1 + strspn(after + 1, " \t");
    return !ends_line(next) && !strchr(",;|()/%", *next) && !isupper((unsigned char)*next);
}

/* Wider than on_passed, since a missed failure is worse. Still not a name or a path. */
static void on_failed(struct log_clues *clues, const struct sighting *seen)
{
    if (strchr("\n \t.:", seen->at[-1]) && !follows_count_of_none(seen) &&
        (ends_line(seen->after) || has_details(seen->after)))
        quote_first(clues->mismatch, seen);
}

/* lud spells it "dismatch" in Rodinia 3.1. */
static void on_mismatch_at(struct log_clues *clues, const struct sighting *seen)
{
    if (strchr("md", seen->at[-1]) &&
        (*seen->after == '(' || (seen->at > seen->passage && starts_line(seen, seen->at - 1))))
        quote_first(clues->mismatch, seen);
}

static void on_polybench(struct log_clues *clues, const struct sighting *seen)
{
    const char *count = seen->after + strcspn(seen->after, ":\n");

    if (*count != ':')
        return;
    count += 1 + strspn(count + 1, " \t");
    if (*count == '0' && ends_line(count + 1))
        clues->saw_success = true;
    else if (!ends_line(count))
        quote_first(clues->mismatch, seen);
}

static void on_success(struct log_clues *clues, const struct sighting *seen)
{
    (void)seen;
    clues->saw_success = true;
}

static void on_failure(struct log_clues *clues, const struct sighting *seen)
{
    quote_first(clues->mismatch, seen);
}

static const struct known_line {
    const char *text;
    void (*examine)(struct log_clues *clues, const struct sighting *seen);
} known_lines[] = {
    {"launching kernel name:", on_trace_launch},
    {"GPGPU-Sim", on_simulator},
    {"gpu_tot_", on_total},
    {"PASSED", on_passed}, /* Rodinia 2.0-ft, hybridsort, ISPASS STO */
    {"FAILED", on_failed},
    {"ismatch at ", on_mismatch_at}, /* lud, Pannotia fw */
    {"Non-Matching CPU-GPU Outputs", on_polybench},
    {"PASS! vectors are matching", on_success}, /* huffman */
    {"FAIL! vectors are NOT matching", on_failure},
    {"Results are correct!", on_success}, /* Pannotia fw */
    {"WARNING: Produced incorrect results", on_failure},
};

/* Where the pattern first matches, or NULL. */
static const char *first_match(const regex_t *pattern, const struct passage *passage)
{
    int flags = (passage->text[-1] == '\n' ? 0 : REG_NOTBOL) | (*passage->limit ? REG_NOTEOL : 0);
    regmatch_t match;

    return regexec(pattern, passage->text, 1, &match, flags) == 0 ? passage->text + match.rm_so
                                                                  : NULL;
}

void log_clues_gather(struct log_clues *clues, const struct passage *passage)
{
    struct sighting seen = {.passage = passage->text};
    bool had_success = clues->saw_success;

    clues->milestone = NULL;
    for (const struct known_line *line = known_lines; line < known_lines + COUNT_OF(known_lines);
         line++) {
        seen.after = passage->text;
        while ((seen.at = strstr(seen.after, line->text)) && seen.at < passage->limit) {
            seen.after = seen.at + strlen(line->text);
            line->examine(clues, &seen);
        }
    }
    if (clues->success)
        clues->saw_success = had_success || first_match(clues->success, passage);
    if (clues->failure && !clues->mismatch[0] && (seen.at = first_match(clues->failure, passage)))
        quote_first(clues->mismatch, &seen);
}
