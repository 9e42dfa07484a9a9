/* What a scheduler, a shell or a runtime library prints when a run dies, on any machine. */
#ifndef READERS_LOG_NOTICES_H
#define READERS_LOG_NOTICES_H

enum notice {
    NOTICE_NONE,
    NOTICE_REMARK, /* Healthy jobs have it too, whatever words it uses. */
    NOTICE_KILLED, /* Something outside stopped the run. */
    NOTICE_CRASHED
};

/* `line` has no colour codes. */
enum notice notice_read(const char *line);

#endif
