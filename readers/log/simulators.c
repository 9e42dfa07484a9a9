#include "readers/log/simulators.h"

#include <string.h>

#define LINES(...) ((const struct known_line[]){__VA_ARGS__, {0}})

/* GPGPU-Sim 3 and 4, which Accel-Sim is built on. An exit handler prints the exit marker, so it
 * follows limits and fatal errors too. */
static const struct known_line gpgpu_sim_lines[] = {
    {"GPGPU-Sim: *** exit detected ***", SIGN_END},
    {"GPGPU-Sim: ** break due to reaching the maximum", SIGN_LIMIT},
    {"GPGPU-Sim API: Maximum cycle, instruction, or CTA count hit", SIGN_LIMIT},
    {"GPGPU-Sim uArch: ERROR ** deadlock detected", SIGN_DEADLOCK},
    {"GPGPU-Sim: Configuration options:", SIGN_OPTIONS},
    {"GPGPU-Sim ** ERROR", SIGN_FATAL},
    {"GPGPU-Sim: ERROR", SIGN_FATAL},
    {"GPGPU-Sim PTX: ERROR", SIGN_FATAL},
    {"GPGPU-Sim uArch: ERROR", SIGN_FATAL},
    {"GPGPU-Sim OpenCL API: ERROR", SIGN_FATAL},
    {"GPGPU-Sim PTX: Execution error", SIGN_FATAL},
    {"GPGPU-Sim PTX: parser error", SIGN_FATAL},
    {"GPGPU-Sim PTX: %-- exiting", SIGN_FATAL},
    {"GPGPU-Sim:"},
    {"GPGPU-Sim PTX"},
    {"GPGPU-Sim uArch"},
    {"GPGPU-Sim API"},
    {"GPGPU-Sim CUDA API"},
    {"GPGPU-Sim OpenCL API"},
    {"GPGPU-Sim Cycle "},

    /* While it loads the program and launches kernels. */
    {"self exe links to:", SIGN_HEADING},
    {"1=functional simulation only"},
    {"*** Initializing Memory Statistics"},
    {"Running md5sum using"},
    {"Extracting PTX file"},
    {"Extracting specific PTX file"},
    {"padded cta size is"},
    {"Max CTA :"},
    {"Destroy streams for kernel"},
    {"event update"},
    {"-% # "},

    /* The statistics after each kernel. */
    {"kernel_name =", SIGN_STATISTICS},
    {"gpgpu_simulation_time", SIGN_STATISTICS_END},
    {"gpu_tot_", SIGN_TOTALS},
    {"warp_id:", SIGN_HEADING},
    {"distro:", SIGN_HEADING},
    {"Number of Memory Banks Accessed", SIGN_HEADING},
    {"position of mrq chosen", SIGN_HEADING},
    {"kernel_launch_uid"},
    {"gpu_sim_"},
    {"gpu_ipc"},
    {"gpu_occupancy"},
    {"gpgpu_"},
    {"Total_core_cache_"},
    {"L1I_"},
    {"L1D_"},
    {"L1C_"},
    {"L1T_"},
    {"L2_cache_"},
    {"L2_total_"},
    {"L2_BW"},
    {"========= % cache stats"},
    {"ctas_completed"},
    {"Shader % warp_id issue"},
    {"Warp Occupancy Distribution"},
    {"Stall:%W0_Idle"},
    {"dram["},
    {"DRAM["},
    {"bk0: "},
    {"mrqq: "},
    {"mf: uid="},
    {"maximum concurrent accesses"},
    {"maximum service time"},
    {"maximum mf latency"},
    {"average row accesses"},
    {"average row locality"},
    {"average mf latency"},
    {"average position of mrq"},
    {"Average # of Memory Banks"},
    {"number of total %accesses"},
    {"total accesses:"},
    {"total dram "},
    {"bank skew:"},
    {"chip skew:"},
    {"Memory Partition "},
    {"Memory Sub Parition "},
    {"Cache L2_bank"},
    {"MSHR"},
    {"In Dram Latency Queue"},
    {"BW Util "},
    {"Commands details:"},
    {"Dual Bus Interface Util:"},
    {0},
};

#define GPGPU_SIM                                                                                  \
    .lines = gpgpu_sim_lines, .tag = "GPGPU-Sim", .shows_launches = true,                          \
    .cycles = "gpu_tot_sim_cycle", .instructions = "gpu_tot_sim_insn", .ipc = "gpu_tot_ipc"

const struct simulator simulators[] = {
    {"GPGPU-Sim",
     LINES({"*** GPGPU-Sim Simulator Version", SIGN_START},
           {"GPGPU-Sim PTX: pushing kernel", SIGN_LAUNCH}),
     GPGPU_SIM, .end = "\"exit detected\" line"},
    {"GPGPU-Sim", LINES({"GPGPU-Sim OpenCL API: clEnqueueNDRangeKernel '", SIGN_LAUNCH}), GPGPU_SIM,
     .end = "statistics for the last kernel", .ends_each_launch = true},
    {"Accel-Sim",
     LINES({"Accel-Sim [build", SIGN_VERSION}, {"launching kernel name:", SIGN_LAUNCH}), GPGPU_SIM,
     .end = "\"exit detected\" line", .replays_traces = true},
    {0},
};

const char *pattern_match(const char *pattern, const char *text)
{
    for (; *pattern && *pattern != '%'; pattern++, text++)
        if (*pattern != *text)
            return NULL;
    while (*pattern && text) {
        size_t length = strcspn(++pattern, "%");

        text = memmem(text, strlen(text), pattern, length);
        text = text ? text + length : NULL;
        pattern += length;
    }
    return text;
}
