#include "driver/commands/init/draft.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"
#include "driver/system/wildcards.h"

enum {
    MAX_LISTED_GOLDENS = 10
};

#define LAST_ENTRY(draft) (&(draft)->entries.items[(draft)->entries.count - 1])
#define ADD_LINE(draft, ...) draft_line(draft, permanent_printf(__VA_ARGS__))

const char *yaml_scalar(const char *text)
{
    char *quoted = permanent_alloc(2 * strlen(text) + 3), *to = quoted;
    bool is_plain =
        (isalnum((unsigned char)*text) || *text == '/') && strcasecmp(text, "null") != 0;

    *to++ = '\'';
    for (const char *at = text; *at; *to++ = *at++) {
        is_plain = is_plain && (isalnum((unsigned char)*at) || strchr("_./+-", *at));
        if (*at == '\'')
            *to++ = '\'';
    }
    *to = '\'';
    return is_plain ? text : quoted;
}

const char *yaml_items(struct strings texts)
{
    struct strings items = {0};

    EACH (text, texts)
        strings_add(&items, yaml_scalar(*text));
    return strings_joined(items, ", ");
}

void draft_unplaced(struct draft *draft, const char *path, const char *reason)
{
    const char *line = permanent_printf("%s: %s", path, reason);

    if (!strings_have(draft->unplaced, line))
        strings_add(&draft->unplaced, line);
}

bool draft_admits_folder(struct draft *draft, const char *path)
{
    char *escaped = text_escaped(path, false);
    bool is_printable = strcmp(escaped, path) == 0;

    free(escaped);
    if (!is_printable)
        draft_unplaced(draft, path, "its name is not printable UTF-8");
    return is_printable;
}

bool draft_admits(struct draft *draft, const char *path)
{
    if (!strchr(path, '{'))
        return draft_admits_folder(draft, path);
    draft_unplaced(draft, path, "a manifest reads the \"{\" in its name as a placeholder");
    return false;
}

struct draft_entry *draft_entry(struct draft *draft, const char *name)
{
    struct draft_entry *entry = PUSH(draft->entries);

    *entry = (struct draft_entry){name};
    return entry;
}

void draft_line(struct draft *draft, const char *yaml)
{
    strings_add(&LAST_ENTRY(draft)->lines, yaml);
}

void draft_key(struct draft *draft, const char *key, const char *value)
{
    ADD_LINE(draft, "%s: %s", key, yaml_scalar(value));
}

void draft_comment(struct draft *draft, const char *comment)
{
    ADD_LINE(draft, "# %s", comment);
}

void draft_reader(struct draft *draft, const struct reader *reader)
{
    char rule[RULE_TEXT_SIZE];

    rule_format(&reader->rule, rule);
    ADD_LINE(draft, "reader: %s  # default tolerance: %s", reader->name, rule);
    if (reader->note)
        draft_comment(draft, reader->note);
}

void draft_expect_golden(struct draft *draft, const char *golden)
{
    const char *path = draft->golden ? path_join(draft->golden, golden) : NULL;

    if (path && is_absent(path) && files_matching(draft->golden, golden).count == 0)
        strings_add(&draft->unblessed, path);
}

void draft_outputs(struct draft *draft, const struct draft_output *outputs, size_t count)
{
    const struct reader *reader = count ? outputs->reader : NULL;

    if (reader)
        draft_reader(draft, reader);
    if (count > 1)
        ADD_LINE(draft, "outputs:");
    for (const struct draft_output *item = outputs; item < outputs + count; item++) {
        const char *indent = count > 1 ? "    " : "";

        strings_add(&LAST_ENTRY(draft)->outputs, item->output);
        ADD_LINE(draft, "%soutput: %s", count > 1 ? "  - " : "", yaml_scalar(item->output));
        if (item->golden)
            ADD_LINE(draft, "%sgolden: %s", indent, yaml_scalar(item->golden));
        if (item->reader != reader)
            ADD_LINE(draft, "%sreader: %s", indent, item->reader->name);
        if (item->shape)
            ADD_LINE(draft, "%sshape: %s", indent, yaml_scalar(item->shape));
    }
}

const char *draft_config_text(const struct draft_config *config)
{
    const char *name = yaml_scalar(config->name);

    return config->is_trace_mode ? permanent_printf("{name: %s, check: completion}", name) : name;
}

struct strings draft_entry_lines(const struct draft_entry *entry, size_t config_count, int indent)
{
    struct strings lines = {0};

    strings_add(&lines, permanent_printf("%*s- name: %s", indent, "", yaml_scalar(entry->name)));
    if (entry->configs.count < config_count)
        strings_add(&lines,
                    permanent_printf("%*s  config: [%s]", indent, "", yaml_items(entry->configs)));
    EACH (line, entry->lines)
        strings_add(&lines, permanent_printf("%*s  %s", indent, "", *line));
    return lines;
}

static void write_list(FILE *out, const char *prefix, const char *title, struct strings list,
                       size_t most)
{
    if (list.count)
        fprintf(out, "%s%s (%zu):\n", prefix, title, list.count);
    for (size_t i = 0; i < list.count && i <= most; i++) {
        fprintf(out, "%s  ", prefix);
        put_text(out, i < most ? list.items[i] : "...");
        fputc('\n', out);
    }
}

void draft_write_lists(FILE *out, const struct draft *draft)
{
    write_list(out, "", "Could not place", draft->unplaced, SIZE_MAX);
    write_list(out, "", "Goldens still to be blessed, with `simverify bless`", draft->unblessed,
               MAX_LISTED_GOLDENS);
}

void draft_write(FILE *out, const struct draft *draft)
{
    EACH (line, draft->heading)
        fprintf(out, "#%s%s\n", **line ? " " : "", *line);
    write_list(out, "# ", "Could not place", draft->unplaced, SIZE_MAX);
    fputs("version: 1\n", out);
    if (draft->outputs)
        fprintf(out, "outputs: %s  # or --outputs\ngolden: %s  # or --golden\n",
                yaml_scalar(draft->outputs), yaml_scalar(draft->golden));
    EACH (line, draft->settings)
        fprintf(out, "%s\n", *line);
    if (draft->configs.count)
        fputs("configs:\n", out);
    EACH (config, draft->configs)
        fprintf(out, "  - %s%s\n", draft_config_text(config),
                config->is_trace_mode ? "  # Trace mode computes no values." : "");
    fputs("benchmarks:\n", out);
    EACH (entry, draft->entries) {
        struct strings lines = draft_entry_lines(entry, draft->configs.count, 2);

        fprintf(out, "%s%s\n", entry == draft->entries.items ? "" : "\n",
                strings_joined(lines, "\n"));
    }
}
