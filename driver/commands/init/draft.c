#include "driver/commands/init/draft.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

#define ADD_LINE(draft, ...) strings_add(&(draft)->lines, permanent_printf(__VA_ARGS__))

static const char *scalar(const char *text)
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

void draft_entry(struct draft *draft, const char *name)
{
    if (draft->entry_count++)
        strings_add(&draft->lines, "");
    ADD_LINE(draft, "  - name: %s", scalar(name));
}

void draft_key(struct draft *draft, const char *key, const char *value)
{
    ADD_LINE(draft, "    %s: %s", key, scalar(value));
}

void draft_comment(struct draft *draft, const char *comment)
{
    ADD_LINE(draft, "    # %s", comment);
}

void draft_reader(struct draft *draft, const struct reader *reader)
{
    char rule[RULE_TEXT_SIZE];

    rule_format(&reader->rule, rule);
    ADD_LINE(draft, "    reader: %s  # default tolerance: %s", reader->name, rule);
    if (reader->note)
        draft_comment(draft, reader->note);
}

/* Configurations share their goldens, and follow one another. */
static void check_blessed(struct draft *draft, const char *golden, size_t neighbours)
{
    const struct strings *listed = &draft->unblessed;
    const char *path = path_join(draft->golden, golden);

    for (size_t i = listed->count - min_u64(listed->count, neighbours); i < listed->count; i++)
        if (strcmp(listed->items[i], path) == 0)
            return;
    if (access(path, F_OK) != 0)
        strings_add(&draft->unblessed, path);
}

void draft_output(struct draft *draft, const char *output, const char *golden)
{
    draft_key(draft, "output", output);
    draft_key(draft, "golden", golden);
    check_blessed(draft, golden, 1);
}

void draft_outputs(struct draft *draft, struct strings outputs, struct strings goldens)
{
    if (outputs.count == 1) {
        draft_output(draft, outputs.items[0], goldens.items[0]);
        return;
    }
    strings_add(&draft->lines, "    outputs:");
    for (size_t i = 0; i < outputs.count; i++) {
        ADD_LINE(draft, "      - output: %s", scalar(outputs.items[i]));
        ADD_LINE(draft, "        golden: %s", scalar(goldens.items[i]));
        check_blessed(draft, goldens.items[i], outputs.count);
    }
}

void draft_unplaced(struct draft *draft, const char *path, const char *reason)
{
    strings_add(&draft->unplaced, permanent_printf("%s: %s", path, reason));
}

static void write_list(FILE *out, const char *prefix, const char *title, struct strings list)
{
    if (list.count)
        fprintf(out, "%s%s (%zu):\n", prefix, title, list.count);
    for (size_t i = 0; i < list.count; i++) {
        fprintf(out, "%s  ", prefix);
        put_text(out, list.items[i]);
        fputc('\n', out);
    }
}

void draft_write_lists(FILE *out, const struct draft *draft, const char *prefix)
{
    write_list(out, prefix, "Could not place", draft->unplaced);
    write_list(out, prefix, "Goldens still to be blessed, with `simverify bless`",
               draft->unblessed);
}

void draft_write(FILE *out, const void *content)
{
    const struct draft *draft = content;

    fprintf(out,
            "# Written by `simverify init` for %s. Read it through, then:\n"
            "#\n"
            "#     simverify verify THIS_FILE\n"
            "#\n"
            "# To replace a default, give an entry a line such as \"tolerance: {rel: 1e-5}\".\n",
            draft->kind);
    draft_write_lists(out, draft, "# ");
    fprintf(out,
            "version: 1\noutputs: %s  # or --outputs\ngolden: %s  # or --golden\nbenchmarks:\n",
            scalar(draft->outputs), scalar(draft->golden));
    for (size_t i = 0; i < draft->lines.count; i++)
        fprintf(out, "%s\n", draft->lines.items[i]);
}
