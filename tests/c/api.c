/* Uses the public interface from several threads at once. Prints only what is wrong. */
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <simverify.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ROWS = 300,
    COLUMNS = 256,
    COUNT = ROWS * COLUMNS,
    THREADS = 4
};

static float expected[COUNT];
static const simverify_array golden = {expected, SIMVERIFY_F32, 2, {ROWS, COLUMNS}};
static atomic_int failures;

#define CHECK(condition) check(condition, __LINE__, #condition)
#define EXPECT(result, verdict, words) expect(result, SIMVERIFY_##verdict, words, __LINE__)

static void check(bool holds, int line, const char *text)
{
    if (!holds) {
        printf("line %d: %s\n", line, text);
        failures++;
    }
}

static void expect(const simverify_result *result, simverify_verdict verdict, const char *words,
                   int line)
{
    check(result->verdict == verdict && strstr(result->reason, words), line, result->reason);
    simverify_result_free(result);
}

static void *compare_and_write(void *context)
{
    float *found = context;
    simverify_array output = {found, SIMVERIFY_F32, 1, {COUNT}};
    simverify_options options = simverify_default_options();

    for (int i = 0; i < COUNT; i++)
        found[i] = expected[i] + (i % 32 == 7 ? 1.0F + (float)(i % 5) : 0);
    found[39] = expected[39] + 8;
    options.abs = 0.5;
    options.block[0] = 64;
    EXPECT(simverify_write_npy("shared.npy", &golden), PASS, "");
    EXPECT(simverify_write_hdf5("shared.h5", "group/x", &golden), PASS, "");

    const simverify_result *result = simverify_compare(&golden, &output, &options);
    CHECK(result->verdict == SIMVERIFY_FAIL && strstr(result->reason, "[0, 39]"));
    CHECK(result->compared == COUNT && result->mismatches == COUNT / 32);
    CHECK(result->worst_index == 39 && result->max_abs_error == 8 && result->tolerance_used == 16);
    CHECK(strcmp(result->pattern, "lane") == 0 && strstr(result->diagnosis, "thread"));
    simverify_result_free(result);
    EXPECT(simverify_compare_file("golden.h5", &output, &options), FAIL, "2400 of 76800");
    EXPECT(simverify_compare_file("golden.npy", &output, &options), FAIL, "2400 of 76800");
    return NULL;
}

static void test_threads(void)
{
    static float outputs[THREADS][COUNT];
    pthread_t threads[THREADS];

    EXPECT(simverify_write_npy("golden.npy", &golden), PASS, "");
    EXPECT(simverify_write_hdf5("golden.h5", "x", &golden), PASS, "");
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, compare_and_write, outputs[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    EXPECT(simverify_compare_file("shared.npy", &golden, NULL), PASS, "");
    EXPECT(simverify_compare_file("shared.h5", &golden, NULL), PASS, "");
}

static void test_bad_calls(void)
{
    simverify_options options = simverify_default_options();

    EXPECT(simverify_compare(NULL, &golden, NULL), ERROR, "null");
    EXPECT(simverify_compare(&golden, &(simverify_array){NULL, SIMVERIFY_F32}, NULL), ERROR,
           "null");
    EXPECT(simverify_compare(&golden, &(simverify_array){expected}, NULL), ERROR, "type");
    EXPECT(simverify_compare(&golden, &(simverify_array){expected, SIMVERIFY_F32, 9}, NULL), ERROR,
           "rank");
    EXPECT(simverify_compare(&golden,
                             &(simverify_array){expected, SIMVERIFY_F32, 2, {COLUMNS, ROWS}}, NULL),
           FAIL, "shape");
    EXPECT(simverify_compare(&(simverify_array){expected, SIMVERIFY_F32, 1},
                             &(simverify_array){expected, SIMVERIFY_F32, 1}, NULL),
           ERROR, "no value");
    EXPECT(simverify_compare(&golden, &golden, &(simverify_options){0}), ERROR, "default_options");
    options.rel = NAN;
    EXPECT(simverify_compare(&golden, &golden, &options), ERROR, "rel");
    EXPECT(simverify_compare_file("absent", &golden, NULL), ERROR, "missing");
    options = simverify_default_options();
    options.layout = "f32 x[]";
    EXPECT(simverify_compare_file("golden.npy", &golden, &options), ERROR, "no effect");
    EXPECT(simverify_write_npy("absent/x", &golden), ERROR, "cannot write");
    EXPECT(simverify_write_hdf5("x.h5", "", &golden), ERROR, "cannot write");
}

static void test_options_of_a_later_release(void)
{
    struct {
        simverify_options known;
        double added;
    } later = {simverify_default_options(), 0};

    later.known.size = sizeof later;
    EXPECT(simverify_compare(&golden, &golden, &later.known), PASS, "");
    later.added = 1;
    EXPECT(simverify_compare(&golden, &golden, &later.known), ERROR, "lacks");
}

/* The test that runs this program writes the files. */
static void test_readers(void)
{
    const float imag[] = {3, 4.001F};
    const double printed[] = {1.5, 1.2345678901234567e-100};
    simverify_array output = {imag, SIMVERIFY_F32, 1, {2}};
    simverify_options options = simverify_default_options();

    options.reader = "parboil/mri-q";
    EXPECT(simverify_compare_file("mri.out", &output, &options), FAIL, "missing");
    options.field = "imag";
    EXPECT(simverify_compare_file("mri.out", &output, &options), PASS, "");
    options.field = "absent";
    EXPECT(simverify_compare_file("mri.out", &output, &options), ERROR, "no field");
    options.field = NULL;
    options.reader = "text";
    EXPECT(simverify_compare_file("numbers.txt", &(simverify_array){printed, SIMVERIFY_F64, 1, {2}},
                                  &options),
           PASS, "");
}

static void test_floating_point_settings(void)
{
    static float found[COUNT];
    const simverify_array output = {found, SIMVERIFY_F32, 1, {COUNT}};
    simverify_options options = simverify_default_options();

    memcpy(found, expected, sizeof found);
    found[5] = NAN;
    found[COUNT - 1] = 3e38F;
    options.peak = options.l2 = 1e-3;
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    feenableexcept(FE_ALL_EXCEPT); /* Some Arm processors cannot trap. */

    int traps = fegetexcept();
    EXPECT(simverify_compare(&golden, &output, &options), FAIL, "2 of 76800");
    EXPECT(simverify_compare_file("golden.h5", &output, NULL), FAIL, "2 of 76800");
    EXPECT(simverify_write_hdf5("shared.h5", "x", &output), PASS, "");
    CHECK(fegetexcept() == traps && fegetround() == FE_UPWARD && !fetestexcept(FE_ALL_EXCEPT));
    fesetenv(FE_DFL_ENV);
}

/* The parent has used threads already. */
static void test_a_forked_child(void)
{
    pid_t child = fork();
    int status = -1;

    if (child == 0) {
        alarm(60);
        _exit((int)simverify_compare(&golden, &golden, NULL)->verdict);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void test_a_full_disk(void)
{
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, RLIM_INFINITY});
    EXPECT(simverify_write_npy("golden.npy", &golden), ERROR, "cannot write");
    EXPECT(simverify_write_hdf5("golden.h5", "x", &golden), ERROR, "cannot write");
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY});
    EXPECT(simverify_compare_file("golden.npy", &golden, NULL), PASS, "");
    EXPECT(simverify_compare_file("golden.h5", &golden, NULL), PASS, "");
}

int main(void)
{
    setlocale(LC_ALL, "");
    for (int i = 0; i < COUNT; i++)
        expected[i] = (float)(i * 7919 % 1009);
    test_threads();
    test_bad_calls();
    test_options_of_a_later_release();
    test_readers();
    test_floating_point_settings();
    test_a_forked_child();
    test_a_full_disk();
    return failures != 0;
}
