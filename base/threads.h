/*
 * Runs work on several threads. They last for one call, so a process may fork between calls, and a
 * thread that cannot be started costs only speed.
 */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

/* OMP_NUM_THREADS if it is set, as on most clusters; else the cores that this thread may use. */
int threads_available(void);

/* Calls `work` once with each number below `count`, and waits. Number 0 runs on this thread. */
void threads_run(int count, void (*work)(void *context, int number), void *context);

#endif
