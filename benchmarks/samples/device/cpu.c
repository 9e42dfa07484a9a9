/* Runs the grid as loops, one thread after another. */
#include "device/device.h"
#include "device/kernels.h"

const char device_name[] = "cpu";

static void run_block(const struct launch *launch, const char *name)
{
    for (current_thread.y = 0; current_thread.y < launch->block.y; current_thread.y++) {
        for (current_thread.x = 0; current_thread.x < launch->block.x; current_thread.x++)
            NAMED_KERNEL(launch->input, launch->output, launch->bug);
    }
}

static void run_grid(const struct launch *launch, const char *name)
{
    for (current_block.y = 0; current_block.y < launch->grid.y; current_block.y++) {
        for (current_block.x = 0; current_block.x < launch->grid.x; current_block.x++)
            run_block(launch, name);
    }
}

bool device_run(const struct launch *launch)
{
    for (const char *const *name = launch->kernels; *name; name++)
        run_grid(launch, *name);
    return true;
}
