/* One line on standard error that shows how long work is going, if that is a terminal. */
#ifndef DRIVER_JOBS_PROGRESS_H
#define DRIVER_JOBS_PROGRESS_H

/* Shows nothing in the first half second, and at most ten updates a second. */
void progress_show(const char *what, double done);
void progress_clear(void);

#endif
