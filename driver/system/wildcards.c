#include "driver/system/wildcards.h"

#include <assert.h>
#include <fnmatch.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/own_files.h"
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

static int by_version(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

void sort_naturally(struct strings paths)
{
    if (paths.count)
        qsort(paths.items, paths.count, sizeof *paths.items, by_version);
}

static struct strings matching(const char *folder, const char *pattern, mode_t kind)
{
    struct strings files = {0};
    struct stat file;
    glob_t found = {0};

    glob(path_join(wildcards_escaped(folder), pattern), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if ((stat(found.gl_pathv[i], &file) == 0 || lstat(found.gl_pathv[i], &file) == 0) &&
            (file.st_mode & S_IFMT) == kind)
            strings_add(&files, permanent_printf("%s", found.gl_pathv[i]));
    globfree(&found);
    sort_naturally(files);
    return files;
}

struct strings files_matching(const char *folder, const char *pattern)
{
    return matching(folder, pattern, S_IFREG);
}

struct strings folders_matching(const char *folder, const char *pattern)
{
    struct strings all = matching(folder, pattern, S_IFDIR), folders = {0};

    EACH (match, all)
        if (!is_own_file(path_name(*match)) && path_name(*match)[0] != '.')
            strings_add(&folders, *match);
    return folders;
}

struct strings dangling_matching(const char *folder, const char *pattern)
{
    return matching(folder, pattern, S_IFLNK);
}

struct strings deleted_matching(const char *folder, const char *pattern, struct strings names)
{
    struct strings files = {0};

    if (!pattern)
        return files;
    while (strncmp(pattern, "./", 2) == 0)
        pattern += 2;
    EACH (name, names)
        if (fnmatch(pattern, *name, FNM_PATHNAME | FNM_PERIOD) == 0 &&
            is_absent(path_join(folder, *name)))
            strings_add(&files, path_join(folder, *name));
    return files;
}

static const char *newest_of(struct strings files)
{
    assert(files.items);

    const char *newest = files.items[0];
    EACH (file, files) {
        int64_t time = modified_at(*file), newest_time = modified_at(newest);

        /* Of two that are equally new, the one with the higher job number. */
        if (time > newest_time || (time == newest_time && strverscmp(*file, newest) > 0))
            newest = *file;
    }
    return newest;
}

/* The end of a name such as "bfs.o1234" or "slurm-1234.out", as schedulers give; or NULL. */
static const char *job_number(const char *path)
{
    const char *name = path_name(path);

    if (fnmatch("slurm-+([0-9]).@(out|err)", name, FNM_EXTMATCH) == 0)
        return name;
    return fnmatch("*.[oe]+([0-9])", name, FNM_EXTMATCH) == 0 ? strrchr(name, '.') : NULL;
}

struct strings files_named(const char *folder, struct named_file file)
{
    const char *exact = path_join(folder, file.path);
    struct strings all = {0}, files = {0};

    if (file.pattern && access(exact, F_OK) != 0)
        all = files_matching(folder, file.pattern);
    if (all.count == 0)
        strings_add(&all, exact);

    const char *last_job = job_number(newest_of(all));
    EACH (match, all)
        if (!last_job || !job_number(*match) || same_text(job_number(*match), last_job))
            strings_add(&files, *match);
    return files;
}

const char *file_newest(const char *folder, struct named_file file)
{
    return file.pattern ? newest_of(files_named(folder, file)) : path_join(folder, file.path);
}
