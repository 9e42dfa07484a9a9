#include "driver/system/shell.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/system/permanent.h"

static void put_shell_word(FILE *out, const char *word)
{
    const char *at = word;

    while (isalnum((unsigned char)*at) || (*at && strchr("_-+./:,=@%", *at)))
        at++;
    if (at > word && !*at) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (at = word; *at; at++) {
        if (*at == '\'')
            fputs("'\\''", out);
        else
            fputc(*at, out);
    }
    fputc('\'', out);
}

const char *simverify_line(const char *const words[], size_t count)
{
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));

    for (size_t i = 0; i < count; i++) {
        if (words[i]) {
            fputc(' ', out);
            put_shell_word(out, words[i]);
        }
    }
    fclose(out);

    const char *line = permanent_printf("simverify%s", (char *)must(text));
    free(text);
    return line;
}
