/* A subcommand of the program. main.c lists them. */
#ifndef DRIVER_COMMANDS_COMMAND_H
#define DRIVER_COMMANDS_COMMAND_H

struct command {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv); /* `argv[0]` is the name. Returns the exit code. */
};

#endif
