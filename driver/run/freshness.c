/* Whether a file comes from the run that is being judged. */
#include "driver/run/run_status.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"

const struct setting freshness_settings[] = {
    {"since", "WHEN", "older files are stale: 2025-03-01T22:00, @SECONDS, 12h or a file", to_moment,
     offsetof(struct freshness, since)},
    {"no_freshness", NULL, "ignore the files' times, as for a copied tree", to_switch,
     offsetof(struct freshness, is_off)},
    {0},
};

enum status freshness_check(const struct freshness *freshness, struct error *error)
{
    return freshness->since && freshness->is_off
               ? TROUBLE(error, "give either --since or --no-freshness, not both")
               : STATUS_OK;
}

/* A minute after now, by this machine's clock or the file server's. */
static int64_t latest_time(const struct run_status *run)
{
    int64_t recorded = modified_at(record_path(run->folder, run->benchmark, "json"));
    int64_t now = recorded > moment_now() ? recorded : moment_now();

    return (int64_t)min_u64((uint64_t)now + 60 * NANOSECONDS, INT64_MAX);
}

static bool is_unchanged(const struct file_stamp *stamp, const char *path)
{
    return same_text(stamp->path, path_absolute(path)) && stamp->modified == modified_at(path);
}

const struct file_stamp *earlier_log(const struct benchmark_report *earlier)
{
    EACH (stamp, earlier->files)
        if (stamp->role == FILE_EARLIER_LOG ||
            (stamp->role == FILE_LOG && earlier->log && earlier->log->run == RUN_FINISHED))
            return stamp;
    return NULL;
}

static bool finished_log_was_replaced(const struct run_status *run)
{
    const struct file_stamp *log = earlier_log(run->earlier);

    return log && run->log_path && !is_absent(run->log_path) && !is_unchanged(log, run->log_path);
}

const struct file_stamp *run_awaited_log(const struct run_status *run)
{
    if (!run->earlier || !run->log_path || !is_absent(run->log_path))
        return NULL;
    EACH (stamp, run->earlier->files)
        if (stamp->role == FILE_OUTPUT && stamp->modified != modified_at(stamp->path))
            return NULL;
    return earlier_log(run->earlier);
}

bool run_left_unwritten(const struct run_status *run, const char *path)
{
    int64_t written = run->earlier && !run->freshness.is_off ? modified_at(path) : -1;

    if (written < 0 || (run->start && written >= run->start))
        return false;
    EACH (stamp, run->earlier->files)
        if (stamp->role <= FILE_STALE_OUTPUT && stamp->modified == written &&
            is_unchanged(stamp, path))
            return stamp->role == FILE_STALE_OUTPUT || finished_log_was_replaced(run);
    return false;
}

const char *run_staleness(const struct run_status *run, const char *path)
{
    /* A folder's own time says nothing of the files in it. */
    int64_t written = (run->start || run->earlier) && !is_folder(path) ? modified_at(path) : -1;

    if (written < 0)
        return NULL;
    if (!run->start && run_left_unwritten(run, path))
        return permanent_printf("%s: the file is stale: it was last written at %s, and an earlier "
                                "report judged it with another log than this run's",
                                path, moment_text(written));
    /* `run` leaves the files that a pattern matches in place, and such a one would always count. */
    if (run->start && run->record.started && written > latest_time(run))
        return permanent_printf("%s: the file may be stale: its time, %s, lies in the future", path,
                                moment_text(written));
    if (written >= run->start)
        return NULL;
    return permanent_printf("%s: the file is stale: it was written at %s, before %s (%s)", path,
                            moment_text(written), run->start_name, moment_text(run->start));
}
