/* The floor for any comparison: only reads two files of one size, on simverify's threads. */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "base/threads.h"

enum {
    READ_BYTES = 128 << 10
};

struct reading {
    int files[2];
    off_t size;
    _Atomic off_t next;
    atomic_bool failed;
};

static void read_both(void *context, int number)
{
    struct reading *reading = context;
    _Alignas(64) char buffers[2][READ_BYTES];

    (void)number;
    for (off_t offset; (offset = atomic_fetch_add(&reading->next, READ_BYTES)) < reading->size;)
        for (int side = 0; side < 2; side++)
            if (pread(reading->files[side], buffers[side], READ_BYTES, offset) < 0)
                reading->failed = true;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: floor FILE FILE\n", stderr);
        return 2;
    }

    struct reading reading = {.files = {open(argv[1], O_RDONLY), open(argv[2], O_RDONLY)}};
    reading.size = lseek(reading.files[0], 0, SEEK_END);
    threads_run(threads_available(), read_both, &reading);
    return reading.size <= 0 || reading.failed;
}
