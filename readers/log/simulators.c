#include "readers/log/simulators.h"

#include <string.h>

#include "compare/model/launch.h"

#define LINES(...) ((const struct known_line[]){__VA_ARGS__, {0}})
#define FIGURES(...) ((const struct known_figure[]){__VA_ARGS__, {0}})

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
    {"GPGPU-Sim: feature '%' not supported", SIGN_FATAL},
    {"GPGPU-Sim: global id offset is not supported", SIGN_FATAL},
    {"GPGPU-Sim PTX OpenCL API: Cannot get PTX", SIGN_FATAL},
    {"Execution error: ", SIGN_FATAL},
    {"ERROR ** ", SIGN_FATAL},
    {"ERROR:  undefined instruction", SIGN_FATAL},
    {"Unable to open file: %.trace", SIGN_FATAL},
    {"unsupported binary version: ", SIGN_FATAL},
    {"error - could not open visualizer trace file", SIGN_FATAL},
    {"GPGPU-Sim uArch: Shader % bind to kernel % '", SIGN_KERNEL},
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
    {"-gpgpu_max_", SIGN_FIGURES},
    {"-% # "},
    {"WARNING: Failed to execute"},

    /* While Accel-Sim reads a trace. */
    {"-kernel name = "},
    {"Processing kernel "},
    {"Header info loaded"},
    {"launching memcpy command"},
    {"thread block = "},

    /* The statistics after each kernel. */
    {"kernel_name =", SIGN_STATISTICS},
    {"gpgpu_simulation_time", SIGN_STATISTICS_END},
    {"gpu_tot_", SIGN_FIGURES},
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

static const struct known_figure gpgpu_sim_figures[] = {
    {"gpu_tot_sim_cycle", FIGURE_CYCLES},     {"gpu_tot_sim_insn", FIGURE_INSTRUCTIONS},
    {"gpu_tot_issued_cta", FIGURE_BLOCKS},    {"gpu_tot_ipc", FIGURE_IPC},
    {"-gpgpu_max_cycle ", FIGURE_MAX_CYCLES}, {"-gpgpu_max_insn ", FIGURE_MAX_INSTRUCTIONS},
    {"-gpgpu_max_cta ", FIGURE_MAX_BLOCKS},   {0},
};

#define GPGPU_SIM                                                                                  \
    .lines = gpgpu_sim_lines, .figures = gpgpu_sim_figures, .tag = "GPGPU-Sim", .warp = WARP,      \
    .shows_launches = true

/* Newer versions put the place in their source first. */
#define GEM5_MESSAGE(text, sign)                                                                   \
    {text, sign}, {"src/%: " text, sign},                                                          \
    {                                                                                              \
        "build/%: " text, sign                                                                     \
    }

/* gem5 exits 0 at a limit, so only the cause on its last line shows that the program ended. */
static const struct known_line gem5_lines[] = {
    {"Exiting %because %exiting with last active thread context", SIGN_END},
    {"Exiting %because %m5_exit instruction encountered", SIGN_END},
    {"Exiting %because %m5_fail instruction encountered", SIGN_FATAL},
    {"Exiting %because %reached the max instruction count", SIGN_INSTRUCTION_LIMIT},
    {"Exiting @ tick % because ", SIGN_LIMIT},
    {"Exiting because  ", SIGN_LIMIT},
    {"Exiting after GPU kernel ", SIGN_LIMIT},
    {"Exiting @ GPU task ", SIGN_LIMIT},
    {"Skipping GPU kernel ", SIGN_LIMIT},
    GEM5_MESSAGE("panic: %eadlock", SIGN_DEADLOCK),
    GEM5_MESSAGE("panic: ", SIGN_FATAL),
    GEM5_MESSAGE("fatal: ", SIGN_FATAL),
    {"Program aborted", SIGN_FATAL},
    {"gem5 has encountered a segmentation fault", SIGN_FATAL},
    {"Simulated exit code not 0!", SIGN_FATAL},
    {"gem5 version ", SIGN_VERSION},
    {"Ticks: ", SIGN_FIGURES},
    {"gem5 "},
    {"command line: "},
    {"Global frequency set at "},
    {"**** REAL SIMULATION ****"},
    {"breaking loop due to: "},
    {"GPU %Kernel Completed"},
    GEM5_MESSAGE("warn: ", SIGN_NONE),
    GEM5_MESSAGE("info: ", SIGN_NONE),
    GEM5_MESSAGE("hack: ", SIGN_NONE),
    {0},
};

const struct simulator simulators[] = {
    {
        .name = "GPGPU-Sim",
        .marks = LINES({"*** GPGPU-Sim Simulator Version", SIGN_START},
                       {"GPGPU-Sim PTX: pushing kernel", SIGN_LAUNCH}),
        GPGPU_SIM,
        .end = "\"exit detected\" line",
    },
    {
        /* Under OpenCL it prints no exit marker, and says nothing when it reaches a limit. */
        .name = "GPGPU-Sim",
        .marks = LINES({"GPGPU-Sim OpenCL API: clEnqueueNDRangeKernel '", SIGN_LAUNCH}),
        GPGPU_SIM,
        .end = "statistics for the last kernel",
        .ends_each_launch = true,
    },
    {
        .name = "Accel-Sim",
        .marks = LINES({"Accel-Sim [build", SIGN_BUILD}, {"launching kernel name:", SIGN_LAUNCH}),
        GPGPU_SIM,
        .end = "\"exit detected\" line",
        .replays_traces = true,
    },
    {
        .name = "gem5",
        .marks = LINES({"gem5 Simulator System.", SIGN_START}),
        .lines = gem5_lines,
        .figures = FIGURES({"Ticks:", FIGURE_CYCLES}, {"Exiting @ tick", FIGURE_CYCLES}),
        .tag = "Exiting ",
        .end = "\"Exiting ... because\" line",
        .warp = WAVEFRONT,
    },
    {
        /* A Go program. It has no ending of its own, and keeps its figures in a database. */
        .name = "MGPUSim",
        .marks = LINES({"Monitoring simulation with http", SIGN_START},
                       {"20% Opcode % format is not implemented", SIGN_FATAL},
                       {"fatal error: all goroutines are asleep", SIGN_DEADLOCK}),
        .lines = LINES({"20% Panic: ", SIGN_FATAL}),
        .warp = WAVEFRONT,
    },
    {
        /* It gives a kernel up without telling the host, which may go on to print PASSED. Its own
         * tests all begin with the same line, which serves as a banner. */
        .name = "Vortex",
        .marks = LINES({"open device connection", SIGN_START}, {"PERF: instrs=", SIGN_FIGURES},
                       {"PERF: core"}, {"Memory access violation from 0x", SIGN_FATAL},
                       {"Error: invalid CSR ", SIGN_FATAL}),
        .lines = LINES({"Error: exception: ", SIGN_FATAL}, {"Error: unknown exception", SIGN_FATAL},
                       {"PERF: "}),
        .figures = FIGURES({"PERF: instrs", FIGURE_INSTRUCTIONS}, {"PERF: % cycles", FIGURE_CYCLES},
                           {"PERF: % IPC", FIGURE_IPC}),
    },
    {
        /* It prints only what goes wrong, and lets the program carry on. */
        .name = "Oclgrind",
        .marks = LINES(
            {"OCLGRIND FATAL ERROR", SIGN_FATAL},
            {"Invalid % of size % at % memory address 0x", SIGN_FATAL},
            {"Invalid memory % pointer is not aligned", SIGN_FATAL},
            {"Invalid read from write-only buffer", SIGN_FATAL},
            {"Invalid read from buffer mapped for writing", SIGN_FATAL},
            {"Invalid write to read-only buffer", SIGN_FATAL},
            {"Invalid write to mapped buffer", SIGN_FATAL}, {"Invalid wait event", SIGN_FATAL},
            {"Index (%) exceeds static array size", SIGN_FATAL},
            {"Unaligned address on ", SIGN_FATAL}, {"Work-group divergence detected", SIGN_FATAL},
            {"Work-item finished without waiting for events", SIGN_FATAL},
            {"Read-write data race at ", SIGN_FATAL}, {"Write-write data race at ", SIGN_FATAL},
            {"Instructions executed for kernel '"}, {"Oclgrind - OpenCL runtime error"},
            {"Oclgrind: % errors generated"}),
        .lines = LINES({"Kernel:", SIGN_KERNEL}, {"Entity: "}, {"Function: "}, {"Error:    CL_"}),
    },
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
