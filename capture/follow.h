/* Replays the golden beside the program, and puts its values into the program's buffers. */
#ifndef CAPTURE_FOLLOW_H
#define CAPTURE_FOLLOW_H

#include "capture/buffer.h"

/* False if there is no golden, or once the program has taken a step that the golden did not. */
bool is_following(void);

/* Replays the golden as far as the start of its next step, which should be this one. */
void follow_to_start(const struct capture_record *step);
void follow_to_end(void);

/* Gives part of a buffer the golden's values. The device's own results stay if `keeps_results`. */
void follow_restore(struct buffer *buffer, uint64_t offset, uint64_t size, bool keeps_results);

#endif
