/* A benchmark that checks its own result, and saves it. This compiles as C, C++ and CUDA. */
#include <simverify.h>
#include <stdio.h>

enum {
    COUNT = 4096
};

static int report(const simverify_result *result)
{
    int code = (int)result->verdict;

    if (result->verdict != SIMVERIFY_PASS)
        printf("%s\n%s: %s\n", result->reason, result->pattern, result->diagnosis);
    simverify_result_free(result);
    return code;
}

/* With any argument, the last lane of each warp computes the wrong value. */
int main(int argc, char **argv)
{
    static double expected[COUNT];
    static float found[COUNT];
    simverify_array golden = {expected, SIMVERIFY_F64, 1, {COUNT}};
    simverify_array output = {found, SIMVERIFY_F32, 1, {COUNT}};
    simverify_options options = simverify_default_options();

    (void)argv;
    for (int i = 0; i < COUNT; i++) {
        expected[i] = 1.0 / (i + 1);
        found[i] = 1.0F / (float)(i + 1) + (argc > 1 && i % 32 == 31 ? 0.5F : 0);
    }
    options.rel = 1e-6;
    if (report(simverify_write_npy("reciprocals.npy", &output)) != 0)
        return SIMVERIFY_ERROR;
    return report(simverify_compare(&golden, &output, &options));
}
