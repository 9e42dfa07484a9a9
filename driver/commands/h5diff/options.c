/* h5diff's command line, with its exit codes for mistakes. */
#include <float.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "driver/commands/h5diff/h5diff.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

static const char help[] =
    "usage: h5diff [OPTIONS] file1 file2 [obj1[ obj2]]\n\n"
    "`simverify h5diff` takes h5diff's command lines, without its false passes.\n"
    "Exits 0 if nothing differs, 1 if something does or an option is wrong, 2 on an error.\n\n"
    "  -d, --delta=D              allow |a-b| up to D; a is from file1\n"
    "  -p, --relative=R           allow |a-b| up to R times |a|\n"
    "  --use-system-epsilon       allow |a-b| below the float type's epsilon\n"
    "  -N, --nan                  with no tolerance, compare NaNs by their bits\n"
    "  -n, --count=C              count at most C differences in each dataset\n"
    "  -r, --report               print the values that differ\n"
    "  -v[N], --verbose[=N]       also list objects; 1 and 2 add attributes, 3 file names\n"
    "  -q, --quiet                print nothing\n"
    "  -c, --compare              say why objects are not comparable\n"
    "  --allow-not-comparable     skip those, and match compound members by position\n"
    "  --follow-symlinks          compare the targets of soft and external links\n"
    "  --no-dangling-links        with it, a link that leads nowhere is an error\n"
    "  --exclude-path PATH        leave out an object and all that is below it\n"
    "  --exclude-attribute PATH   leave out the attributes of those\n"
    "  --no-compact-subset        take '[' in an object's name literally\n"
    "  --enable-error-stack, --page-buffer-size=N   accepted, with no effect\n"
    "  -h, --help; -V, --version\n\nExamples:\n"
    "  simverify h5diff -p 1e-6 golden.h5 run.h5\n"
    "  simverify h5diff -r golden.h5 run.h5 '/x[START;STRIDE;COUNT;BLOCK]' '/y[0;2;8]'\n";

static const struct option long_options[] = {
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {"report", no_argument, NULL, 'r'},
    {"verbose", optional_argument, NULL, 'v'},
    {"quiet", no_argument, NULL, 'q'},
    {"count", required_argument, NULL, 'n'},
    {"delta", required_argument, NULL, 'd'},
    {"relative", required_argument, NULL, 'p'},
    {"nan", no_argument, NULL, 'N'},
    {"compare", no_argument, NULL, 'c'},
    {"use-system-epsilon", no_argument, NULL, 'e'},
    {"follow-symlinks", no_argument, NULL, 'l'},
    {"no-dangling-links", no_argument, NULL, 'x'},
    {"exclude-path", required_argument, NULL, 'E'},
    {"exclude-attribute", required_argument, NULL, 'A'},
    {"no-compact-subset", no_argument, NULL, 'C'},
    {"enable-error-stack", optional_argument, NULL, 'S'},
    {"page-buffer-size", required_argument, NULL, 'S'},
    {"allow-not-comparable", no_argument, NULL, 'a'},
    {0},
};

static int refuse(const char *problem)
{
    put_text(stdout, problem);
    printf("\n%s", help);
    return 1;
}

/* As lax as h5diff: "30x" is 30 and "u" is 0. */
static bool parse_bound(const char *text, double *bound)
{
    double value = strtod(text, NULL);

    *bound = fmin(fabs(value), DBL_MAX);
    return value >= 0 && strncmp(text, "0x", 2) != 0;
}

/* One leading slash, and none at the end. */
static char *absolute(const char *path)
{
    char *copy = permanent_printf("/%s", path + strspn(path, "/"));

    for (size_t end = strlen(copy); end > 1 && copy[end - 1] == '/'; end--)
        copy[end - 1] = '\0';
    return copy;
}

static bool apply(int letter, const char *text, struct h5diff_options *options)
{
    struct strings *excluded =
        letter == 'E' ? &options->excluded_paths : &options->excluded_attributes;

    options->reports |= letter == 'r' || letter == 'v';
    options->is_verbose |= letter == 'v';
    options->is_quiet |= letter == 'q';
    options->has_delta |= letter == 'd';
    options->has_relative |= letter == 'p';
    options->uses_epsilon |= letter == 'e';
    options->compares_nan_bits |= letter == 'N';
    options->lists_not_comparable |= letter == 'c';
    options->follows_links |= letter == 'l';
    options->refuses_dangling |= letter == 'x';
    options->has_no_subsets |= letter == 'C';
    options->allows_not_comparable |= letter == 'a';
    if (letter == 'v')
        options->level = text[0] >= '0' && text[0] <= '9' ? text[0] - '0' : 0;
    if (letter == 'E' || letter == 'A')
        strings_add(excluded, text[0] == '/' ? absolute(text) : text);
    if (letter == 'd' || letter == 'p')
        return parse_bound(text, letter == 'd' ? &options->delta : &options->relative);
    if (letter != 'n')
        return true;
    options->most = strtoull(text, NULL, 10);
    return text[0] > '0' && !text[strspn(text, "0123456789")];
}

static int take_operands(int count, char **operands, struct h5diff_options *options)
{
    if (count < 2)
        return refuse("h5diff error: missing file names");
    for (int side = 0; side < 2; side++) {
        char *object =
            permanent_printf("%s", count == 2 ? "/" : operands[count > 3 ? 2 + side : 2]);
        char *bracket = options->has_no_subsets ? NULL : strrchr(object, '[');

        if (bracket) {
            *bracket = '\0';
            options->subsets[side] = side == 0 || count > 3 ? bracket + 1 : NULL;
        }
        options->files[side] = operands[side];
        options->objects[side] = absolute(object);
    }

    const char *problem =
        options->is_quiet && options->reports
            ? "-q (quiet mode) cannot be added to verbose or report modes"
        : options->refuses_dangling && !options->follows_links
            ? "--no-dangling-links must be used when --follow-symlinks is specified"
        : !options->subsets[0] != !options->subsets[1] ? "a subset must be given for both objects"
                                                       : NULL;
    if (problem)
        printf("Error: %s\n", problem);
    return problem ? 2 : -1;
}

int h5diff_parse(int argc, char **argv, struct h5diff_options *options)
{
    *options = (struct h5diff_options){.most = UINT64_MAX};
    for (int letter; (letter = getopt_long(argc, argv, "+hVrv::qn:d:p:NcelxE:A:CS::", long_options,
                                           NULL)) >= 0;) {
        const char *text = optarg ? optarg : "";

        if (letter == 'h' || letter == 'V') {
            fputs(letter == 'h' ? help : "h5diff: Version simverify " SIMVERIFY_VERSION "\n",
                  stdout);
            return 0;
        }
        if (letter == '?')
            return refuse("");
        if (!apply(letter, text, options))
            return refuse(permanent_printf("<-%c %s> is not a valid option", letter, text));
    }
    if (options->has_delta + options->has_relative + options->uses_epsilon > 1)
        return refuse(
            "h5diff error: -d, -p and --use-system-epsilon options are mutually-exclusive");
    return take_operands(argc - optind, argv + optind, options);
}
