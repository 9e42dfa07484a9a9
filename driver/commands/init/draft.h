/* A manifest in the making, with what had to be left out of it. */
#ifndef DRIVER_COMMANDS_INIT_DRAFT_H
#define DRIVER_COMMANDS_INIT_DRAFT_H

#include <stdio.h>

#include "driver/result/schema.h"
#include "readers/reader.h"

struct draft_entry {
    const char *name;
    struct strings configs;
    struct strings lines;   /* Those after its name, without the entry's indentation. */
    struct strings outputs; /* As they are written in the lines. */
};

struct draft_config {
    const char *name;
    bool is_trace_mode;
};

/* Zero-initialise. */
struct draft {
    const char *kind;             /* Of tree, as in "an Accel-Sim tree". */
    const char *outputs, *golden; /* Absolute, or NULL to leave them to the command line. */
    struct strings heading;       /* The comment at the top. */
    struct strings settings;      /* Lines of the top level. */
    LIST_OF(struct draft_config) configs;
    LIST_OF(struct draft_entry) entries;
    struct strings unplaced, unblessed;

    const char *bin, *data; /* The folders that {bin} and {data} stand for, or NULL. */
    bool is_addition;       /* To a manifest that has chosen those two already. */
};

/* Whether an entry, or the manifest's top, can hold the path. If not, it is listed as unplaced. */
bool draft_admits(struct draft *draft, const char *path);
bool draft_admits_folder(struct draft *draft, const char *path);
void draft_unplaced(struct draft *draft, const char *path, const char *reason);

/* Begins an entry, to which the calls below add. */
struct draft_entry *draft_entry(struct draft *draft, const char *name);
void draft_line(struct draft *draft, const char *yaml);
void draft_key(struct draft *draft, const char *key, const char *value);
void draft_comment(struct draft *draft, const char *comment);
void draft_reader(struct draft *draft, const struct reader *reader);

/* Paths under the two folders. */
struct draft_output {
    const char *output, *golden; /* The golden may be NULL, for the output's path. */
    const struct reader *reader; /* May be NULL. */
    const char *shape;           /* May be NULL. */
};

void draft_outputs(struct draft *draft, const struct draft_output *outputs, size_t count);

/* Lists the golden as unblessed if it is absent. */
void draft_expect_golden(struct draft *draft, const char *golden);

/* The text as YAML, quoted if it needs to be; and several as a list on one line. */
const char *yaml_scalar(const char *text);
const char *yaml_items(struct strings texts);

const char *draft_config_text(const struct draft_config *config);

/* As an item of "benchmarks". It names its configurations unless it has `config_count` of them. */
struct strings draft_entry_lines(const struct draft_entry *entry, size_t config_count, int indent);

void draft_write(FILE *out, const struct draft *draft);

/* What was left out, and the goldens that are absent. */
void draft_write_lists(FILE *out, const struct draft *draft);

#endif
