#include "readers/log/voices.h"

#include <ctype.h>
#include <pthread.h>
#include <string.h>

#include "readers/log/self_check.h"
#include "readers/log/sieve.h"

enum {
    MAX_ROWS = 1024,          /* Several times what the table has. */
    FEWEST_TELLING_BYTES = 9, /* "fatal: " could be the end of anything. */
    MAX_SIEVED = 64,          /* A pattern with % may read the whole line at each try. */
    MAX_TRIES = 4 /* For a tag inside a line, where a path or a device's name may hold it too. */
};

/* The table's rows, chained by their first byte, marks first. Written once. */
static struct row {
    const struct known_line *known;
    const struct simulator *simulator;
    bool is_mark;
    bool is_telling; /* It counts wherever in a line it stands. */
    struct row *next;
} rows[MAX_ROWS], *first_rows[256];

static struct sieve telling_starts; /* Written once. */

/* The verdict rests on these, so neither a time stamp nor an unfinished line may hide one. */
static bool is_telling(const struct known_line *known, bool is_mark)
{
    return (is_mark ? known->sign != SIGN_NONE
                    : known->sign >= SIGN_END && known->sign <= SIGN_FATAL) &&
           strlen(known->pattern) >= FEWEST_TELLING_BYTES &&
           strcspn(known->pattern, "%") >= SIEVE_BYTES;
}

static struct row *chain(struct row *row, const struct simulator *simulator, bool is_mark)
{
    for (const struct known_line *known = is_mark ? simulator->marks : simulator->lines;
         known->pattern && row < rows + MAX_ROWS; known++) {
        struct row **link = &first_rows[(unsigned char)known->pattern[0]];

        while (*link)
            link = &(*link)->next;
        *row = (struct row){known, simulator, is_mark, is_telling(known, is_mark)};
        if (row->is_telling) {
            char start[SIEVE_BYTES + 1] = "";

            sieve_add(&telling_starts, memcpy(start, known->pattern, SIEVE_BYTES));
        }
        *link = row++;
    }
    return row;
}

static bool shares_lines(const struct simulator *simulator)
{
    return simulator > simulators && simulator->lines == simulator[-1].lines;
}

static void chain_rows(void)
{
    struct row *row = rows;

    for (const struct simulator *each = simulators; each->name; each++)
        row = chain(row, each, true);
    for (const struct simulator *each = simulators; each->name; each++)
        if (!shares_lines(each))
            row = chain(row, each, false);
}

static bool has_tag(const struct simulator *simulator, const char *text)
{
    return simulator->tag && *simulator->tag == *text && pattern_match(simulator->tag, text);
}

/* The row that `text` begins with. It may show whose log this is. */
static const struct known_line *identify(struct voices *voices, const char *text, bool only_telling,
                                         const char **detail)
{
    for (const struct row *row = first_rows[(unsigned char)*text]; row; row = row->next) {
        const char *pattern = row->known->pattern;
        bool is_current = voices->simulator && voices->simulator->lines == row->simulator->lines;

        if ((pattern[1] != text[1] && pattern[1] != '%') || (only_telling && !row->is_telling) ||
            !(row->is_mark || is_current ||
              (!voices->simulator && has_tag(row->simulator, text))) ||
            !(*detail = pattern_match(pattern, text)))
            continue;
        if (row->is_mark || !is_current)
            voices->simulator = row->simulator;
        return row->known;
    }
    return NULL;
}

/* A message that begins after `*text`, which is moved to it. */
static const struct known_line *identify_later(struct voices *voices, const char *tag,
                                               const char **text, const char **detail)
{
    const char *at = *text;

    for (int i = 0; i < MAX_TRIES && tag && *at && (at = strstr(at + 1, tag)); i++) {
        const struct known_line *known = identify(voices, at, false, detail);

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
        if (!shares_lines(each))
            known = identify_later(voices, each->tag, text, detail);
    return known;
}

static const struct known_line *identify_telling(struct voices *voices, const char **text,
                                                 const char **detail)
{
    const char *at = *text;

    for (int i = 0; i < MAX_SIEVED && *at && (at = sieve_find(&telling_starts, at + 1)); i++) {
        const struct known_line *known = identify(voices, at, true, detail);

        if (known) {
            *text = at;
            return known;
        }
    }
    return NULL;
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
    bool is_name = memchr(text, '_', length), is_rule = strncmp(text, "--------", 8) == 0;

    if (!is_rule && (!isalpha((unsigned char)*text) || !(is_name || *rest == '=')))
        return false;
    /* The program runs on while they are printed, and "errors = 3" has the same form. */
    if (!is_name && self_check_read(text) == SELF_CHECK_FAILED)
        return false;
    if (is_rule)
        return true;
    rest += strspn(rest, "=: \t");
    return !*rest || isdigit((unsigned char)*rest) || *rest == '-' || pattern_match("nan", rest) ||
           pattern_match("inf", rest) || pattern_match("WS", rest);
}

/* What is left of a row of statistics: "12  none", "-nan", "W3:0  W4:0". */
static bool looks_like_rest_of_row(const char *text)
{
    size_t length = strcspn(text, " \t");
    const char *digit = strpbrk(text, "0123456789");

    return (digit && digit < text + length) || pattern_match("none", text) ||
           pattern_match("-nan", text) || pattern_match("inf ", text);
}

static bool is_in_section(const struct voices *voices, const char *text)
{
    return voices->section == SIGN_OPTIONS ||
           (voices->section == SIGN_STATISTICS && looks_like_statistic(text)) ||
           (voices->follows_heading && holds_only_numbers(text)) ||
           (voices->is_row_torn && looks_like_rest_of_row(text));
}

/* GPGPU-Sim prints statistics on one thread while another announces the next launch, so a message
 * may land inside a row. It does not end the section, and the rest of the row comes later. */
static void note_section(struct voices *voices, const struct split_line *split, const char *start)
{
    bool is_tagged = split->message && has_tag(voices->simulator, split->message);

    if (split->sign == SIGN_OPTIONS || split->sign == SIGN_STATISTICS)
        voices->section = split->sign;
    else if (split->sign == SIGN_STATISTICS_END || split->sign == SIGN_START ||
             split->sign == SIGN_END ||
             (voices->section == SIGN_OPTIONS && (is_tagged || split->sign == SIGN_LAUNCH)))
        voices->section = SIGN_NONE;

    if (voices->section != SIGN_STATISTICS || (!is_tagged && split->program_length == 0 && *start))
        voices->is_row_torn = false;
    else if (is_tagged && split->message != start)
        voices->is_row_torn = true;
    if (!is_tagged || voices->section != SIGN_STATISTICS)
        voices->follows_heading = split->sign == SIGN_HEADING;
}

struct split_line voices_split(struct voices *voices, const char *line)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *text = line;
    struct split_line split = {0};

    pthread_once(&once, chain_rows);
    while (*text == ' ' || *text == '\t')
        text++;

    const char *start = text;
    const struct known_line *known = identify(voices, text, false, &split.detail), *later;
    const char *first = known || is_in_section(voices, text) ? line : NULL;

    /* The simulator leaves lines unfinished too, and an error may follow on the same one. */
    for (int i = 0; i < MAX_TRIES && (!known || known->sign == SIGN_NONE) &&
                    (later = identify_any_later(voices, &text, &split.detail));
         i++) {
        known = later;
        first = first ? first : text;
    }
    if (!first) /* Without a tag, the whole line may also be the program's. */
        known = identify_telling(voices, &text, &split.detail);
    split.program_length = first ? (size_t)(first - line) : strlen(line);
    split.message = known ? text : NULL;
    split.sign = known ? known->sign : SIGN_NONE;
    note_section(voices, &split, start);
    return split;
}
