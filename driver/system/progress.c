#include "driver/system/terminal.h"

#include <unistd.h>

#include "driver/system/moment.h"
#include "driver/system/text.h"

static double next_update;
static bool is_shown;

void progress_show(const char *what, double done)
{
    double now = seconds_now();
    char shortened[60];

    if (next_update == 0)
        next_update = now + 0.5;
    if (now < next_update)
        return;
    next_update = now + 0.1;
    if (!isatty(STDERR_FILENO))
        return;
    snprintf(shortened, sizeof shortened, "%s", what);
    fprintf(stderr, "\r\033[K%3.0f%% ", 100 * done);
    put_text(stderr, shortened);
    is_shown = true;
}

void progress_clear(void)
{
    if (is_shown)
        fputs("\r\033[K", stderr);
    is_shown = false;
}
