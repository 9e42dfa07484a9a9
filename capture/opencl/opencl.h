/*
 * OpenCL, through the loader or Oclgrind's runtime. We declare the little that we use ourselves, so
 * that the library builds without its headers. Objects are void pointers, and 0 is success.
 */
#ifndef CAPTURE_OPENCL_OPENCL_H
#define CAPTURE_OPENCL_OPENCL_H

#include "capture/loader.h"
#include "capture/recorder.h"

/* The last parameters of every call that enqueues. */
#define EVENT_PARAMETERS uint32_t event_count, void *const *events, void **event
#define EVENTS event_count, events, event

/* recorder_enter, for a call that enqueues. */
bool opencl_enter(const char *name);

/* Waits for the queue. If it reports an error, that is recorded, and this returns false. */
bool opencl_wait(void *queue);

/* Where a buffer or sub-buffer begins. The place has no buffer if `handle` is anything else. */
struct place opencl_place(const void *handle);

#endif
