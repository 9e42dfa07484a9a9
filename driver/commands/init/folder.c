/* A plain folder of goldens: one entry a file, with its output at the same path elsewhere. */
#include <fnmatch.h>
#include <string.h>

#include "driver/commands/init/trees.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "readers/input/compress.h"
#include "readers/input/signature.h"

static bool opens(const char *path, const struct reader *reader, struct error *error)
{
    struct source *source;
    enum status status = reader_open(
        path, &(struct read_options){.reader = reader, .is_golden = true}, &source, error);

    source_close(source);
    return status == STATUS_OK;
}

/* The first benchmark whose name is a folder of the path, or the file's stem, and that reads it. */
static const struct reader *benchmark_reader(const char *relative, const char *path)
{
    const char *rooted = permanent_printf("/%s/", relative);
    const struct reader *reader;
    struct error ignored;

    for (size_t i = 0; (reader = reader_at(i)); i++) {
        const char *name = strchr(reader->name, '/');
        char pattern[128];

        snprintf(pattern, sizeof pattern, "*%s[./]*", name ? name : "");
        if (name && fnmatch(pattern, rooted, FNM_CASEFOLD) == 0 && opens(path, reader, &ignored))
            break;
    }
    return reader;
}

static void add_format(struct draft *draft, const char *relative, const struct input *file)
{
    const struct signature *signature = input_signature(file);
    const struct reader *reader;

    if (signature && signature->reader) {
        draft_comment(draft,
                      "Known by its signature. Compared exactly, unless you give a tolerance.");
    } else if ((reader = benchmark_reader(relative, file->path))) {
        draft_comment(draft, "The reader was chosen by the file's path.");
        draft_reader(draft, reader);
    } else if (input_is_text(file)) {
        draft_reader(draft, reader_find("text"));
    } else {
        draft_comment(draft,
                      "Compared byte for byte. For a tolerance, give its real type or layout.");
        draft_key(draft, "type", "u8");
        draft_unplaced(draft, relative,
                       signature ? permanent_printf("it is %s, so its entry compares bytes; %s",
                                                    signature->name, signature->advice)
                                 : "its format is not known, so its entry compares bytes");
    }
}

/* A program seldom compresses its own output, so the plain name is taken if it is there. */
static const char *output_for(const struct draft *draft, const char *relative)
{
    const char *plain = permanent_printf(
        "%.*s", (int)(strlen(relative) - strlen(compressed_suffix(relative))), relative);

    return is_absent(path_join(draft->outputs, relative)) &&
                   is_absent(path_join(draft->golden, plain)) &&
                   !is_absent(path_join(draft->outputs, plain))
               ? plain
               : relative;
}

static void add_file(struct draft *draft, const char *relative)
{
    static const char *const paperwork =
        "@(README*|LICENSE*|DESCRIPTION|*.md|*.y?(a)ml|*.lock|*.lock.json)";
    struct error error;
    struct input file;

    if (fnmatch(paperwork, path_name(relative), FNM_EXTMATCH | FNM_CASEFOLD) == 0 ||
        !draft_admits(draft, relative))
        return;
    if (input_open(&file, path_join(draft->golden, relative), &error) != STATUS_OK) {
        draft_unplaced(draft, relative, error.message);
    } else if (file.size == 0) {
        draft_unplaced(draft, relative, "the file is empty");
    } else {
        draft_entry(draft, relative);
        add_format(draft, relative, &file);
        draft_outputs(draft, &(struct draft_output){output_for(draft, relative), relative}, 1);
    }
    input_close(&file);
}

/* `prefix` is "" or ends in '/'. */
static void add_folder(struct draft *draft, const char *prefix)
{
    const char *folder = path_join(draft->golden, prefix);
    struct strings files = list_folder(draft, folder, false);
    struct strings folders = list_folder(&(struct draft){0}, folder, true);

    for (size_t i = 0; i < files.count; i++)
        add_file(draft, permanent_printf("%s%s", prefix, files.items[i]));
    for (size_t i = 0; i < folders.count; i++) {
        const char *inner = permanent_printf("%s%s", prefix, folders.items[i]);
        struct stat link;

        if (is_own_file(folders.items[i]))
            continue;
        if (lstat(path_join(draft->golden, inner), &link) != 0 || S_ISLNK(link.st_mode))
            draft_unplaced(draft, inner, "links to folders are not followed");
        else
            add_folder(draft, permanent_printf("%s/", inner));
    }
}

void draft_plain_folder(struct draft *draft, const char *root)
{
    draft->kind = "a folder of goldens";
    draft->golden = root;
    /* A golden compared with itself would always pass. */
    if (same_file(draft->outputs, root))
        draft->outputs = permanent_printf("%s.new", root);
    add_folder(draft, "");
}
