#include "driver/system/wildcards.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/system/files.h"
#include "driver/system/permanent.h"

bool has_wildcard(const char *pattern)
{
    while ((pattern = strpbrk(pattern, "*?[\\")) && *pattern == '\\')
        pattern += 1 + (pattern[1] != '\0');
    return pattern;
}

const char *wildcards_escaped(const char *text)
{
    char *escaped = permanent_alloc(2 * strlen(text) + 1), *to = escaped;

    for (; *text; *to++ = *text++)
        if (strchr("*?[\\", *text))
            *to++ = '\\';
    return escaped;
}

struct strings files_matching(const char *folder, const char *pattern)
{
    struct strings files = {0};
    struct stat file;
    glob_t found = {0};

    glob(path_join(wildcards_escaped(folder), pattern), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (stat(found.gl_pathv[i], &file) == 0 && S_ISREG(file.st_mode))
            strings_add(&files, permanent_printf("%s", found.gl_pathv[i]));
    globfree(&found);
    return files;
}

const char *file_newest(const char *folder, struct named_file file)
{
    const char *newest = path_join(folder, file.path);
    int64_t newest_time = -1;

    if (!file.pattern || access(newest, F_OK) == 0)
        return newest;

    struct strings files = files_matching(folder, file.pattern);
    for (size_t i = 0; i < files.count; i++) {
        int64_t time = modified_at(files.items[i]);

        /* Of two that are equally new, the one with the higher job number. */
        if (time > newest_time || (time == newest_time && strverscmp(files.items[i], newest) > 0)) {
            newest = files.items[i];
            newest_time = time;
        }
    }
    return newest;
}
