#include "driver/commands/init/command_line.h"

#include <string.h>

#include "driver/system/permanent.h"

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"

/* Moves `*code` past the word. */
static const char *read_word(const char **code)
{
    const char *at = *code + strspn(*code, BLANKS);
    char *word = permanent_alloc(strlen(at) + 1), *to = word, quote = 0;
    bool is_known = true;

    for (; *at && (quote || !strchr(BLANKS "<>|;&", *at)); at++) {
        if (quote ? *at == quote : *at == '\'' || *at == '"') {
            quote = (char)(quote ? 0 : *at);
            continue;
        }
        is_known &= quote == '\'' || !strchr("$`", *at);
        at += *at == '\\' && quote != '\'' && at[1];
        *to++ = *at;
    }
    *code = at;
    return is_known ? word : NULL;
}

struct command_line command_line_read(const char *code)
{
    struct command_line line = {code};

    while (*(code += strspn(code, BLANKS))) {
        const char *sign = code + (*code == '&' ? 1 : strspn(code, DIGITS));

        if (*sign == '<' || *sign == '>') {
            size_t length = strspn(sign, "<>&");
            bool is_stdout = *sign == '>' && sign[length - 1] != '&' && *code != '2';

            code = sign + length;

            const char *target = read_word(&code);
            line.stdout_file = is_stdout ? target : line.stdout_file;
        } else if (strchr("|;&", *code)) {
            break;
        } else {
            strings_add(&line.words, read_word(&code));
        }
    }
    return line;
}

static const char *find_argument(struct strings words, char *key)
{
    const char *option = strsep(&key, "+");
    size_t position = 0;

    if (*option != '-') {
        position = strtoul(option, NULL, 10) - 1;
    } else {
        while (position < words.count && !same_text(words.items[position], option))
            position++;
        position += key ? strtoul(key, NULL, 10) : 1;
    }
    return position < words.count ? words.items[position] : NULL;
}

const char *command_line_fill(const struct command_line *line, const char *text)
{
    char *rest = permanent_printf("%s", text);
    const char *filled = strsep(&rest, "{");

    while (rest) {
        const char *argument = find_argument(line->words, strsep(&rest, "}"));

        if (!argument || !*argument)
            return NULL;
        filled = permanent_printf("%s%s%s", filled, argument, strsep(&rest, "{"));
    }
    return filled;
}
