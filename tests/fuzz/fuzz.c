/* libFuzzer targets for every parser. FUZZ_TARGET chooses one; files go in the working folder. */
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "driver/check/check.h"
#include "driver/commands/init/command_line.h"
#include "driver/golden/lock.h"
#include "driver/manifest/manifest.h"
#include "driver/report/report.h"
#include "driver/run/run_status.h"
#include "driver/suite/history.h"
#include "driver/suite/shard.h"
#include "driver/suite/summary.h"
/* The driver never frees this arena, and a fuzzer must. */
#include "driver/system/permanent.c" /* NOLINT(bugprone-suspicious-include) */
#include "readers/log/expression.h"
#include "readers/text/format.h"

/* Parts an input's golden from its output. */
#define DIVIDER "=|="

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static FILE *nowhere;

static void save(const char *path, struct bytes content)
{
    FILE *out = must(fopen(path, "w"));

    fwrite(content.data, 1, content.size, out);
    fclose(out);
}

/* Takes what comes before the divider, or everything, out of `input`. */
static struct bytes take_part(struct bytes *input)
{
    const char *start = input->data,
               *divider = memmem(start, input->size, DIVIDER, strlen(DIVIDER));
    struct bytes part = {start, divider ? (size_t)(divider - start) : input->size};
    size_t taken = part.size + (divider ? strlen(DIVIDER) : 0);

    *input = (struct bytes){start + taken, input->size - taken};
    return part;
}

static char *take_text(struct bytes *input)
{
    struct bytes part = take_part(input);

    return must(arena_copy(&permanent, part.data, part.size));
}

static enum verdict check(struct request *request, const char *golden, const char *output)
{
    struct engine engine = engine_default();

    engine.threads = 1;
    request->golden = golden;
    request->output = output;

    struct check_report report;

    check_run(request, &engine, &report, NULL);
    check_print(nowhere, &report);
    return report.judgement.verdict;
}

/* A golden may lack what a program prints beside its answer, but an output's log may not. */
static bool favours_golden(const struct reader *reader)
{
    const struct text_picking *wider = reader->text ? &reader->text->pick[PICK_WIDER] : NULL;

    return wider && (wider->start || wider->lines);
}

/* No file fails against itself, and with no tolerance it does not matter which is the golden. */
static void compare_parts(struct request *request, struct bytes input)
{
    save("golden", take_part(&input));
    save("output", input);
    check(request, "golden", "output");
    request->policy.general = (struct rule_options){.has_tolerance = true};
    if (check(request, "golden", "golden") == VERDICT_FAIL)
        abort();
    if (!favours_golden(request->golden_only.reader) &&
        (check(request, "golden", "output") == VERDICT_PASS) !=
            (check(request, "output", "golden") == VERDICT_PASS))
        abort();
}

static void fuzz_reader(const char *name, const char *type, struct bytes input)
{
    const struct format_choice format = {reader_find(name), type};

    if (format.reader)
        compare_parts(&(struct request){.golden_only = format, .output_only = format}, input);
}

static void fuzz_layout(struct bytes input)
{
    const struct format_choice format = {reader_find("raw"), .layout = take_text(&input)};

    compare_parts(&(struct request){.golden_only = format, .output_only = format}, input);
}

static void fuzz_text(struct bytes input)
{
    const struct format_choice format = {reader_find("text")};
    struct request request = {.golden_only = format, .output_only = format};
    const char *switches = take_text(&input), *pattern = "^#";

    request.policy.general.rule.tolerance = (struct tolerance){
        .digits = strchr(switches, 'd') != NULL, .ulp = strchr(switches, 'u') != NULL};
    request.policy.general.has_tolerance = true;
    request.policy.general.rule.whole[WHOLE_L2].given = strchr(switches, 'w');
    request.text =
        (struct text_options){strchr(switches, 'c'), strchr(switches, 'b'), strchr(switches, ',')};
    request.text.ignore_lines = (struct strings){&pattern, strchr(switches, 'i') != NULL};
    request.text.columns[0] = 2;
    request.text.column_count = strchr(switches, '2') != NULL;
    compare_parts(&request, input);
}

static void fuzz_npy(struct bytes input)
{
    fuzz_reader("npy", "bf16", input);
}

static void fuzz_safetensors(struct bytes input)
{
    fuzz_reader("safetensors", NULL, input);
}

static void fuzz_npz(struct bytes input)
{
    fuzz_reader("npz", NULL, input);
}

static void fuzz_pnm(struct bytes input)
{
    fuzz_reader("pnm", NULL, input);
}

/* Compares a file with itself, unless its views repeat so many values that this would take long. */
static void compare_if_small(const char *path)
{
    struct source *source;
    uint64_t values = 0;

    if (reader_open(path, &(struct read_options){0}, &source, &(struct error){0}) != STATUS_OK)
        return;
    for (size_t i = 0; i < source->field_count; i++)
        values += 100 + source->fields[i].shape.count;
    source_close(source);
    if (values < 100000 && check(&(struct request){0}, path, path) == VERDICT_FAIL)
        abort();
}

/* Any file at all: signatures, compression and archives. */
static void fuzz_input(struct bytes input)
{
    setenv("SIMVERIFY_SPOOL_GIB", "0.001", 0);
    save("input", input);
    compare_if_small("input");
}

static void put_number(FILE *out, uint64_t number, size_t size)
{
    for (; size > 0; size--, number >>= 8)
        fputc((uint8_t)number, out);
}

/* The input is a pickle. It goes into an archive without checksums, beside a storage of 48 bytes.
 */
static void fuzz_torch(struct bytes input)
{
    static const char *const names[] = {"a/data.pkl", "a/data/0"};
    const struct bytes contents[] = {input, {(const char[48]){1, 2, 3}, 48}};
    FILE *out = must(fopen("input", "w"));
    long starts[4];

    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        bool is_local = i < 2;

        starts[i] = ftell(out);
        fputs(is_local ? "PK\3\4" : "PK\1\2", out);
        put_number(out, 0, is_local ? 14 : 16);
        put_number(out, contents[i % 2].size * 0x100000001, 8);
        put_number(out, strlen(names[i % 2]), is_local ? 4 : 14);
        put_number(out, (uint64_t)starts[i % 2], is_local ? 0 : 4);
        fputs(names[i % 2], out);
        fwrite(contents[i % 2].data, 1, is_local ? contents[i].size : 0, out);
    }

    long end = ftell(out);
    fputs("PK\5\6", out);
    put_number(out, 0x0002000200000000, 8);
    put_number(out, (uint64_t)(end - starts[2]), 4);
    put_number(out, (uint64_t)starts[2], 6);
    fclose(out);
    compare_if_small("input");
}

/* A part is a capture's records, each without its last two members and with a plain payload. */
static void save_capture(const char *path, struct bytes part)
{
    enum {
        HEAD_SIZE = offsetof(struct capture_record, stored_size),
        MAX_SIZE = 4 * CAPTURE_PAGE_SIZE /* Larger buffers would only take longer. */
    };
    static char stored[ZSTD_COMPRESSBOUND(CAPTURE_PAGE_SIZE)];
    FILE *out = must(fopen(path, "w"));
    struct capture_record record = {0};

    fputs(CAPTURE_SIGNATURE, out);
    for (size_t at = 0; at + HEAD_SIZE <= part.size; at += record.plain_size) {
        memcpy(&record, (const char *)part.data + at, HEAD_SIZE);
        at += HEAD_SIZE;
        record.size %= MAX_SIZE;
        record.plain_size =
            (uint32_t)min_u64(record.plain_size % CAPTURE_PAGE_SIZE, part.size - at);
        record.stored_size = (uint32_t)ZSTD_compress(
            stored, sizeof stored, (const char *)part.data + at, record.plain_size, 1);
        record.checksum = capture_checksum(record.checksum, &record, stored);
        fwrite(&record, sizeof record, 1, out);
        fwrite(stored, 1, record.stored_size, out);
    }
    fclose(out);
}

static void fuzz_capture(struct bytes input)
{
    const char *everything = "*";
    struct request request = {
        .capture = {.any_order = {&everything, input.size % 2}, .may_be_unused = true}};

    save_capture("golden", take_part(&input));
    save_capture("output", input);
    check(&request, "golden", "output");
    if (check(&request, "golden", "golden") == VERDICT_FAIL)
        abort();
}

static void fuzz_bmp(struct bytes input)
{
    fuzz_reader("parboil/histo", NULL, input);
}

/* The input begins with a reader's name. */
static void fuzz_benchmarks(struct bytes input)
{
    const char *name = take_text(&input);

    if (strchr(name, '/'))
        fuzz_reader(name, NULL, input);
}

static void fuzz_log(struct bytes input)
{
    const char *errors = "golden";
    const struct log_request request = {
        "output", {&errors, 1}, .success = input.size % 2 ? "^ok [0-9]+" : NULL};
    struct log_summary summary;
    struct error error;

    save("output", take_part(&input));
    save("golden", input);
    if (log_read(&request, &summary, &error) == STATUS_OK)
        document_write(nowhere, &log_schema, log_describe(request.path, &summary));
}

/* The text that every match must hold is only a short cut, so it may not change the answer. */
static void fuzz_expression(struct bytes input)
{
    const char *text = take_text(&input), *line = take_text(&input);
    struct expression expression;
    int repetitions = 0;

    /* The C library's own time grows steeply with nested repetitions. */
    for (const char *at = text; (at = strpbrk(at, "*+{")); at++)
        repetitions++;
    if (repetitions > 3 || strlen(text) > 64 ||
        expression_compile(&expression, text, false, &(struct error){0}) != STATUS_OK)
        return;

    bool matches = expression_matches(&expression, line);
    expression.needed[0] = '\0';
    if (matches != expression_matches(&expression, line))
        abort();
    expression_free(&expression);
}

static void fuzz_arguments(struct bytes input)
{
    struct command_line line = command_line_read(take_text(&input));

    command_line_fill(&line, "{2}/{-o}.{-o+2}");
}

static void fuzz_manifest(struct bytes input)
{
    struct manifest manifest;
    struct error error;

    save("input", input);
    manifest_read("input", &manifest, &error);
}

static void fuzz_lock(struct bytes input)
{
    struct lock lock;
    struct error error;

    save("simverify.lock", input);
    if (lock_open(&lock, ".", &error) == STATUS_OK)
        lock_check(&lock, "simverify.lock", &(struct check_report){0});
}

/* A report is read as a shard's result and as a baseline, then shown in every format. */
static void fuzz_report(struct bytes input)
{
    const char *path = "input";
    struct history history = {path, 0.1, true};
    struct suite_report report = {0};
    struct error error;

    save(path, input);
    merge_shards((struct strings){&path, 1}, NULL, &report);
    if (history_read_named(&history, path, &error) == STATUS_OK)
        history_compare(&history, &report);
    summarise(&report);
    suite_print(nowhere, &report);
    junit_write(nowhere, &report);
    html_write(nowhere, &report);
    markdown_write(nowhere, &report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const char *name;
        void (*run)(struct bytes input);
    } targets[] = {{"layout", fuzz_layout},
                   {"text", fuzz_text},
                   {"npy", fuzz_npy},
                   {"safetensors", fuzz_safetensors},
                   {"npz", fuzz_npz},
                   {"pnm", fuzz_pnm},
                   {"torch", fuzz_torch},
                   {"input", fuzz_input},
                   {"bmp", fuzz_bmp},
                   {"benchmarks", fuzz_benchmarks},
                   {"capture", fuzz_capture},
                   {"log", fuzz_log},
                   {"expression", fuzz_expression},
                   {"arguments", fuzz_arguments},
                   {"manifest", fuzz_manifest},
                   {"lock", fuzz_lock},
                   {"report", fuzz_report}};
    const char *chosen = getenv("FUZZ_TARGET");

    if (!nowhere)
        nowhere = must(fopen("/dev/null", "w"));
    for (size_t i = 0; chosen && i < COUNT_OF(targets); i++) {
        if (strcmp(chosen, targets[i].name) == 0) {
            targets[i].run((struct bytes){data, size});
            arena_clear(&permanent);
            return 0;
        }
    }
    fputs("FUZZ_TARGET names no target\n", stderr);
    abort();
}
