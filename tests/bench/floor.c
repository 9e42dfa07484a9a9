/* The floor for any comparison: only reads two files of one size, on OpenMP's threads. */
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 128 << 10
};

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: floor FILE FILE\n", stderr);
        return 2;
    }

    int files[] = {open(argv[1], O_RDONLY), open(argv[2], O_RDONLY)};
    off_t size = lseek(files[0], 0, SEEK_END);
    bool failed = size <= 0;

#pragma omp parallel for schedule(dynamic) reduction(| : failed)
    for (off_t offset = 0; offset < size; offset += BLOCK_BYTES) {
        _Alignas(64) char blocks[2][BLOCK_BYTES];

        for (int side = 0; side < 2; side++)
            failed |= pread(files[side], blocks[side], BLOCK_BYTES, offset) < 0;
    }
    return failed;
}
