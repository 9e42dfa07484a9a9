#include "driver/support/shell.h"

#include <stdlib.h>

#include "driver/support/keep.h"
#include "driver/support/text.h"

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

    const char *line = keep_printf("simverify%s", (char *)must(text));
    free(text);
    return line;
}
