/* One comparison that the user asks for, on the command line or in a manifest. */
#ifndef DRIVER_OPTIONS_REQUEST_H
#define DRIVER_OPTIONS_REQUEST_H

#include "compare/scan/engine.h"
#include "driver/options/settings.h"
#include "readers/reader.h"

struct format_choice {
    const struct reader *reader;
    const char *type, *layout;
};

/* Zero-initialise, then apply settings. */
struct request {
    const char *golden, *output; /* Paths. */
    struct format_choice both, golden_only, output_only;
    struct text_options text;
    struct capture_options capture;
    struct policy policy;
    struct shape thread_block; /* For diagnosis, x first. Its rank is 0 if it is not given. */
    struct launch logged;      /* What the run's log shows of its launches. */
    bool no_diagnosis;
    bool in_suite; /* Its report will be read elsewhere, so its command gets absolute paths. */
    /* For a capture that `run` made: where, and the command for a shell. Otherwise NULL. */
    const char *directory, *program;
    struct strings arguments; /* The options of `simverify diff` that ask for the same. */
    /* What is shared with other checks, as a manifest's defaults are, need not apply to this one.
     */
    struct {
        bool format, text, tolerance;
    } inherits;
};

/* For a struct request. The tolerance's own are rule_settings, for `policy.general`. */
extern const struct setting format_settings[], side_settings[], text_settings[], field_settings[],
    diagnosis_settings[], capture_settings[];

/* --field and --column, which a manifest writes as its "fields" list. */
extern const struct setting override_settings[];

SETTER(to_expressions); /* struct strings */

/* Fails on settings that do not go together. */
enum status request_check(const struct request *request, struct error *error);

/* Fails on a setting that can have no effect on these two, which may be the same source. */
enum status request_check_applies(const struct request *request, const struct source *golden,
                                  const struct source *output, struct error *error);

/* The same for the tolerance. Ask only after a pass: without numbers, none could mend a failure. */
enum status request_check_tolerance(const struct request *request, const struct source *golden,
                                    struct error *error);

/* How to read the golden or the output. */
struct read_options request_read_options(const struct request *request, bool is_golden);

/* Whether the golden is read in another way than the output, or names its fields otherwise. */
bool request_has_two_formats(const struct request *request);

/*
 * The engine for one of `sharers` processes that work at once. SIMVERIFY_ISA forces its instruction
 * set. Starts no thread, so the caller may still fork.
 */
enum status engine_choose(int sharers, struct engine *engine, struct error *error);

/* Tolerances: rule_options.c. */

extern const struct setting rule_settings[]; /* For a struct rule_options. */

/* Applies one of rule_settings, or "range". */
enum status override_set(struct override *override, const char *key, const char *text,
                         struct error *error);

/* Parses "PATTERN:key=value,key=value". */
enum status override_parse(const char *text, struct override *override, struct error *error);

#endif
