/* The report and the exit code. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "driver/commands/h5diff/h5diff.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

void h5diff_print(const struct h5diff *run, const char *format, ...)
{
    va_list arguments;
    char *text;

    if (run->options->is_quiet)
        return;
    va_start(arguments, format);
    text = must(vasprintf(&text, format, arguments) < 0 ? NULL : text);
    va_end(arguments);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        put_text(stdout, line);
        fputs(rest ? "\n" : "", stdout);
    }
    free(text);
}

void h5diff_raise(struct h5diff *run, int code, const char *problem)
{
    run->code = code > run->code ? code : run->code;
    if (problem && !run->options->is_quiet)
        complain("%s", problem);
}

void h5diff_not_comparable(struct h5diff *run, const char *why)
{
    if (run->options->is_verbose || run->options->lists_not_comparable)
        h5diff_print(run, "Not comparable: %s\n", why);
    run->has_not_comparable = true;
    h5diff_raise(run, !run->options->allows_not_comparable, NULL);
}
