/* "a | b | head" becomes "{ a | b || simverify_cut CODES; } | head". */
#include "driver/run/pipelines.h"

#include <fnmatch.h>
#include <string.h>

#include "driver/manifest/shell_context.h"
#include "driver/system/permanent.h"

#define BLANKS " \t\n"

static const char cut_function[] =
    "simverify_cut() { for code; do case $code in 0|141) ;; *) return $code; esac; done; }; ";

/* A list of commands. Each bracket, quote and compound command opens another. */
struct level {
    const char *pipeline, *stage; /* Where the current ones start, or NULL before they do. */
    bool is_condition, is_negated;
};

struct scan {
    struct shell_reader reader;
    struct level *levels;
    size_t compounds;        /* How many are open. The reader counts the other levels. */
    const char **insertions; /* The text to put before each byte of the code, or NULL. */
    bool has_cut;
};

bool has_pipeline(const char *code)
{
    while ((code = strchr(code, '|')) && code[1] == '|')
        code += 2;
    return code;
}

static bool is_word(const char *at, const char *words)
{
    return fnmatch(permanent_printf("@(%s)", words),
                   permanent_copy(at, strcspn(at, BLANKS ";&|()<>`")), FNM_EXTMATCH) == 0;
}

static bool stops_reading(const char *stage)
{
    while (*(stage += strspn(stage, BLANKS "\\")) == '#')
        stage += strcspn(stage, "\n");
    return is_word(stage, "head") ||
           fnmatch("?([ef])grep?( *) -@(*([[:alpha:]])[qm]|-quiet|-max-count)*",
                   permanent_copy(stage, strcspn(stage, "\n;&|)")), FNM_EXTMATCH) == 0;
}

static struct level *current(const struct scan *scan)
{
    return &scan->levels[scan->reader.depth + scan->compounds];
}

static void insert(struct scan *scan, const char *at, const char *text)
{
    const char **slot = &scan->insertions[at - scan->reader.code];

    *slot = permanent_printf("%s%s", *slot ? *slot : "", text);
    scan->has_cut = true;
}

/* Only the last stage answers a question: a crash must not satisfy "! program | grep -q FAIL". */
static void note_bar(struct scan *scan, const char *bar)
{
    struct level *level = current(scan);
    bool is_pattern = shell_context(&scan->reader) == IN_CASE && bar[strcspn(bar, "\n;()")] == ')';

    if (level->stage && !is_pattern && (is_word(level->stage, "yes") || stops_reading(bar + 1))) {
        insert(scan, level->pipeline, "{ ");
        insert(scan, bar,
               level->is_condition || level->is_negated
                   ? " || :; } "
                   : " || simverify_cut \"${PIPESTATUS[@]}\"; } ");
    }
    level->stage = NULL;
}

/* A command may start here, or a reserved word. Returns how many bytes to pass over. */
static size_t note_start(struct scan *scan, const char *at)
{
    struct level *level = current(scan);
    size_t length = strcspn(at, BLANKS ";&|()<>`");

    if (scan->compounds && is_word(at, "}|fi|done")) {
        scan->compounds--;
        return length;
    }
    if (is_word(at, "function")) {
        length += strspn(at + length, BLANKS);
        return length + strcspn(at + length, BLANKS "(");
    }
    if (is_word(at, "!|then|else|elif|do|time")) {
        level->is_negated |= *at == '!';
        if (!is_word(at, "!|time"))
            level->is_condition = is_word(at, "elif");
        return length;
    }
    level->stage = at;
    level->pipeline = level->pipeline ? level->pipeline : at;
    if (!is_word(at, "{|if|while|until|for"))
        return 0;
    scan->compounds++;
    *current(scan) = (struct level){.is_condition = is_word(at, "if|while|until")};
    return length;
}

/* Returns how many bytes to pass over, or 0 to leave them to the reader. */
static size_t note_code(struct scan *scan, const char *at)
{
    struct level *level = current(scan);
    const char *before = at > scan->reader.code ? at - 1 : "\n";
    bool is_redirection = strchr("<>", *before) || strncmp(at, "&>", 2) == 0;
    bool ends_line = *at == '\n' || (*at == '#' && strchr(BLANKS ";&|(", *before));
    bool is_pair = strncmp(at, "||", 2) == 0 || strncmp(at, "()", 2) == 0;

    if (is_pair || *at == ';' || (*at == '&' && !is_redirection && *before != '|') ||
        (ends_line && level->stage) || (*at == ')' && shell_context(&scan->reader) == IN_CASE)) {
        *level = (struct level){.is_condition = level->is_condition};
        return is_pair ? 2 : 0;
    }
    if (*at == '|' && !is_redirection)
        note_bar(scan, at);
    else if (!level->stage && !ends_line && !strchr(BLANKS "&", *at) && strncmp(at, "\\\n", 2) != 0)
        return note_start(scan, at);
    return 0;
}

const char *pipelines_allow_cuts(const char *code)
{
    size_t size = strlen(code) + 1;
    struct scan scan = {{code},
                        permanent_array(size, sizeof *scan.levels),
                        .insertions = permanent_array(size, sizeof *scan.insertions)};
    struct strings parts = {0};
    const char *copied = code;

    for (const char *at = code; *at;) {
        enum shell_context context = shell_context(&scan.reader);
        bool is_code = context == IN_CODE || context == IN_CASE || context == IN_BACKQUOTES;
        size_t depth = scan.reader.depth, length = is_code ? note_code(&scan, at) : 0;

        if (is_code && strncmp(at, "${", 2) == 0)
            length = strcspn(at, "}");
        at += length ? length : shell_advance(&scan.reader, at);
        if (scan.reader.depth > depth)
            *current(&scan) = (struct level){0};
    }
    if (!scan.has_cut)
        return code;
    strings_add(&parts, cut_function);
    for (size_t i = 0; i < size; i++) {
        if (scan.insertions[i]) {
            strings_add(&parts, permanent_copy(copied, (size_t)(code + i - copied)));
            strings_add(&parts, scan.insertions[i]);
            copied = code + i;
        }
    }
    strings_add(&parts, copied);
    return strings_joined(parts, "");
}
