#include "driver/system/text.h"

#include <ctype.h>
#include <string.h>

#include "driver/system/permanent.h"

const char *shell_word(const char *word)
{
    const char *at = word;

    while (isalnum((unsigned char)*at) || (*at && strchr("_-+./:,=@%", *at)))
        at++;
    if (at > word && !*at)
        return word;

    char *rest = permanent_printf("%s", word);
    struct strings parts = {0};

    while (rest)
        strings_add(&parts, strsep(&rest, "'"));
    return permanent_printf("'%s'", strings_joined(parts, "'\\''"));
}

const char *simverify_line(const char *const words[], size_t count)
{
    struct strings quoted = {0};

    for (size_t i = 0; i < count; i++)
        if (words[i])
            strings_add(&quoted, shell_word(words[i]));
    return permanent_printf("simverify %s", strings_joined(quoted, " "));
}
