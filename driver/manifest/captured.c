/* An entry's "capture" key: `run` records the command, and the capture is one more output. */

#include <strings.h>

#include "driver/manifest/entry.h"
#include "driver/system/permanent.h"

static const struct node *map_of(const struct node *value)
{
    return value && value->kind == NODE_MAP ? value : NULL;
}

/* The value is a word, or a map with that word as "mode". */
static enum status read_mode(const struct node *value, bool *is_on, enum capture_mode *mode,
                             struct error *error)
{
    const struct node *word = map_of(value) ? node_get(value, "mode") : value;

    *is_on = true;
    *mode = CAPTURE_FULL;
    if (!word)
        return STATUS_OK;
    TRY(node_expect_text(word, "capture", error));
    if (strcasecmp(word->text, "results") == 0)
        *mode = CAPTURE_RESULTS_ONLY;
    else if (strcasecmp(word->text, "golden-uploads") == 0)
        *mode = CAPTURE_GOLDEN_UPLOADS;
    else if (to_switch(NULL, is_on, word->text, error) != STATUS_OK)
        return NODE_ERROR(word, error,
                          "capture: expected true, results, golden-uploads or false, found \"%s\"",
                          word->text);
    return STATUS_OK;
}

enum status captured_check(const struct node *value, struct error *error)
{
    static const char *const keys[] = {"mode",    "output",        "golden", "include",
                                       "exclude", COMPARISON_KEYS, NULL};
    static const struct setting *const tables[] = {capture_settings, NULL};
    enum capture_mode mode;
    bool is_on;

    if (map_of(value)) {
        TRY(node_check_keys(value, keys, tables, error));
        TRY(comparison_apply(&(struct layers){{value}}, &(struct request){0}, error));
    }
    return value ? read_mode(value, &is_on, &mode, error) : STATUS_OK;
}

enum status captured_read(struct benchmark *benchmark, struct error *error)
{
    const struct node *const *maps = benchmark->layers.maps;
    const struct node *value = layers_get(&benchmark->layers, "capture");
    bool is_own =
        node_get_own(maps[LAYER_DATASET], "capture") || node_get_own(maps[LAYER_ENTRY], "capture");

    if (value)
        TRY(read_mode(value, &benchmark->is_captured, &benchmark->capture_mode, error));

    bool is_made = benchmark->command || node_get(map_of(value), "output");
    if (!benchmark->is_captured || (is_made && benchmark->check == CHECK_VALUES))
        return STATUS_OK;
    benchmark->is_captured = false;
    if (is_own && !is_made)
        return NODE_ERROR(value, error,
                          "\"%s\" needs a \"command\" to capture; name one that is made in "
                          "another way as in \"capture: {output: run.capture}\"",
                          benchmark->name);
    /* A configuration may switch values off, as one in trace mode must. */
    if (is_own && !node_get(maps[LAYER_CONFIG], "check"))
        return NODE_ERROR(value, error,
                          "\"%s\" compares no values, so \"capture\" has no effect; remove it, or "
                          "give \"check: values\"",
                          benchmark->name);
    return STATUS_OK;
}

enum status captured_add_output(struct benchmark *benchmark, struct error *error)
{
    const struct node *map = map_of(layers_get(&benchmark->layers, "capture"));
    size_t position = benchmark->request_count;
    /* Beside a result file, the entry's own keys describe that file. */
    struct layers layers = position == 0 ? benchmark->layers : (struct layers){0};
    struct layers own = {{layers.maps[LAYER_ENTRY]}};
    struct output_paths *paths = PERMANENT_PUSH(benchmark->paths, position);
    struct request *request = PERMANENT_PUSH(benchmark->requests, benchmark->request_count);

    layers.maps[LAYER_OUTPUT] = map;
    if (map == node_get_own(benchmark->layers.maps[LAYER_ENTRY], "capture"))
        own.maps[1] = map;
    paths->output.path = permanent_printf("%s.capture", benchmark->name);
    paths->golden.path = permanent_printf("%s.capture", benchmark->row);
    TRY(entry_read_file(benchmark, node_get(map, "output"), "output", &paths->output, error));
    TRY(entry_read_file(benchmark, layers_get(&layers, "golden"), "golden", &paths->golden, error));
    request->in_suite = true;
    request->output = paths->output.path;
    request->golden = paths->golden.path;
    return comparison_read(&layers, &own, request, error);
}
