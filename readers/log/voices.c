#include "readers/log/voices.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_TRIES = 4 /* For a tag inside a line, where a path or a device's name may hold it too. */
};

static const struct known_line *find_in(const struct known_line *list, const char *text,
                                        const char **detail)
{
    for (; list && list->pattern; list++)
        if ((list->pattern[0] == text[0] || list->pattern[0] == '%') &&
            (*detail = pattern_match(list->pattern, text)))
            return list;
    return NULL;
}

static bool has_tag(const struct simulator *simulator, const char *text)
{
    return simulator->tag && *simulator->tag == *text && pattern_match(simulator->tag, text);
}

/* The row that `text` begins with. It may show whose log this is. */
static const struct known_line *identify(struct voices *voices, const char *text,
                                         const char **detail)
{
    const struct known_line *known;

    for (const struct simulator *each = simulators; each->name; each++) {
        if ((known = find_in(each->marks, text, detail))) {
            voices->simulator = each;
            return known;
        }
    }
    if (voices->simulator)
        return find_in(voices->simulator->lines, text, detail);
    for (const struct simulator *each = simulators; each->name; each++) {
        if (has_tag(each, text) && (known = find_in(each->lines, text, detail))) {
            voices->simulator = each;
            return known;
        }
    }
    return NULL;
}

/* A message that begins after `*text`, which is moved to it. */
static const struct known_line *identify_later(struct voices *voices, const char *tag,
                                               const char **text, const char **detail)
{
    const char *at = *text;

    for (int i = 0; i < MAX_TRIES && tag && *at && (at = strstr(at + 1, tag)); i++) {
        const struct known_line *known = identify(voices, at, detail);

        if (known) {
            *text = at;
            return known;
        }
    }
    return NULL;
}

static const struct known_line *identify_any_later(struct voices *voices, const char **text,
                                                   const char **detail)
{
    const struct known_line *known = NULL;

    if (voices->simulator)
        return identify_later(voices, voices->simulator->tag, text, detail);
    for (const struct simulator *each = simulators; each->name && !known; each++)
        if (each == simulators || each->lines != each[-1].lines)
            known = identify_later(voices, each->tag, text, detail);
    return known;
}

static bool holds_only_numbers(const char *text)
{
    return !text[strspn(text, "0123456789., \t\r")];
}

/* "some_name[2] = 12", "some_table: 1 2", "some_heading:" or a rule of dashes. */
static bool looks_like_statistic(const char *text)
{
    size_t length = strcspn(text, " \t=:");
    const char *rest = text + length + strspn(text + length, " \t");

    if (strncmp(text, "--------", 8) == 0)
        return true;
    if (!isalpha((unsigned char)*text) || !(memchr(text, '_', length) || *rest == '='))
        return false;
    rest += strspn(rest, "=: \t");
    return !*rest || isdigit((unsigned char)*rest) || *rest == '-' || pattern_match("nan", rest) ||
           pattern_match("inf", rest) || pattern_match("WS", rest);
}

static bool is_in_section(const struct voices *voices, const char *text)
{
    return voices->section == SIGN_OPTIONS ||
           (voices->section == SIGN_STATISTICS && looks_like_statistic(text)) ||
           (voices->follows_heading && holds_only_numbers(text));
}

static void note_section(struct voices *voices, const struct split_line *split)
{
    voices->follows_heading = split->sign == SIGN_HEADING;
    if (split->sign == SIGN_OPTIONS || split->sign == SIGN_STATISTICS)
        voices->section = split->sign;
    else if (split->sign == SIGN_STATISTICS_END || split->sign == SIGN_START ||
             split->sign == SIGN_LAUNCH ||
             (split->message && has_tag(voices->simulator, split->message)))
        voices->section = SIGN_NONE;
}

struct split_line voices_split(struct voices *voices, const char *line)
{
    const char *text = line + strspn(line, " \t");
    struct split_line split = {0};
    const struct known_line *known = identify(voices, text, &split.detail), *later;
    const char *first = known || is_in_section(voices, text) ? line : NULL;

    /* The simulator leaves lines unfinished too, and an error may follow on the same one. */
    for (int i = 0; i < MAX_TRIES && (!known || known->sign == SIGN_NONE) &&
                    (later = identify_any_later(voices, &text, &split.detail));
         i++) {
        known = later;
        first = first ? first : text;
    }
    split.program_length = first ? (size_t)(first - line) : strlen(line);
    split.message = known ? text : NULL;
    split.sign = known ? known->sign : SIGN_NONE;
    note_section(voices, &split);
    return split;
}
