/*
 * Writes the goldens. It shares the samples' inputs and file formats but none of their kernels:
 * the loops are plain, and floats are worked out in double precision and rounded once.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/sample.h"
#include "coulomb/problem.h"
#include "gemm/problem.h"
#include "histogram/problem.h"
#include "sad/problem.h"
#include "spmv/problem.h"
#include "stencil/problem.h"

static void solve_coulomb(const void *input, void *output)
{
    const struct coulomb_input *in = input;
    struct coulomb_output *out = output;

    for (int y = 0; y < COULOMB_NY; y++) {
        for (int x = 0; x < COULOMB_NX; x++) {
            double potential = 0;

            for (int i = 0; i < COULOMB_ATOMS; i++) {
                const struct coulomb_atom *atom = &in->atoms[i];
                double in_plane = hypot((double)atom->x - x, (double)atom->y - y);

                potential += atom->charge / hypot(in_plane, atom->z);
            }
            out->potential[y][x] = (float)potential;
        }
    }
}

static void solve_stencil(const void *input, void *output)
{
    const struct stencil_input *in = input;
    struct stencil_output *out = output;

    for (int y = 0; y < STENCIL_NY; y++) {
        for (int x = 0; x < STENCIL_NX; x++) {
            double centre = in->temperature[y][x];
            double inflow = 0;

            if (x > 0)
                inflow += in->temperature[y][x - 1] - centre;
            if (x + 1 < STENCIL_NX)
                inflow += in->temperature[y][x + 1] - centre;
            if (y > 0)
                inflow += in->temperature[y - 1][x] - centre;
            if (y + 1 < STENCIL_NY)
                inflow += in->temperature[y + 1][x] - centre;
            out->temperature[y][x] = (float)(centre + in->diffusion * inflow);
        }
    }
}

static void solve_spmv(const void *input, void *output)
{
    const struct spmv_input *in = input;
    struct spmv_output *out = output;

    for (int row = 0; row < SPMV_ROWS; row++) {
        double sum = 0;

        for (int entry = in->row_start[row]; entry < in->row_start[row + 1]; entry++)
            sum += (double)in->value[entry] * in->x[in->column[entry]];
        out->y[row] = (float)sum;
    }
}

static void solve_sad(const void *input, void *output)
{
    const struct sad_input *in = input;
    struct sad_output *out = output;

    for (int y = 0; y < SAD_HEIGHT; y++) {
        for (int x = 0; x < SAD_WIDTH; x++) {
            int patch = y / SAD_PATCH * SAD_PATCHES_X + x / SAD_PATCH;

            for (int dy = 0; dy < SAD_SEARCH; dy++) {
                for (int dx = 0; dx < SAD_SEARCH; dx++) {
                    int distance = abs(in->current[y][x] - in->previous[y + dy][x + dx]);

                    out->sums[patch][dy][dx] += (unsigned short)distance;
                }
            }
        }
    }
}

static void solve_histogram(const void *input, void *output)
{
    const struct histogram_input *in = input;
    struct histogram_output *out = output;

    for (int i = 0; i < HISTOGRAM_PIXELS; i++)
        out->counts[in->pixels[i]]++;
}

static void solve_gemm(const void *input, void *output)
{
    const struct gemm_input *in = input;
    struct gemm_output *out = output;

    for (int row = 0; row < GEMM_ROWS; row++) {
        for (int column = 0; column < GEMM_COLUMNS; column++) {
            double sum = 0;

            for (int k = 0; k < GEMM_DEPTH; k++)
                sum += (double)in->a[row][k] * in->b[k][column];
            out->c[row][column] = (float)sum;
        }
    }
}

static const struct reference {
    const struct sample *sample;
    void (*solve)(const void *input, void *zeroed_output);
} references[] = {
    {&coulomb_sample, solve_coulomb},     {&stencil_sample, solve_stencil},
    {&spmv_sample, solve_spmv},           {&sad_sample, solve_sad},
    {&histogram_sample, solve_histogram}, {&gemm_sample, solve_gemm},
};

static bool write_golden(const struct reference *reference, const char *path)
{
    const struct sample *sample = reference->sample;
    void *input = calloc(1, sample->input_bytes);
    void *output = calloc(1, sample->output_bytes);
    bool written = false;

    if (input && output) {
        sample->make_input(input);
        reference->solve(input, output);
        written = sample->write_output(path, output);
    } else {
        perror(sample->name);
    }
    if (written)
        printf("%s (reference): wrote %s to %s\n", sample->name, sample->summary, path);
    free(input);
    free(output);
    return written;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: reference SAMPLE OUTPUT_FILE\n");
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < sizeof references / sizeof references[0]; i++) {
        if (strcmp(argv[1], references[i].sample->name) == 0)
            return write_golden(&references[i], argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    fprintf(stderr, "reference: no sample is named \"%s\"\n", argv[1]);
    return EXIT_FAILURE;
}
