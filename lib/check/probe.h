/*
 * The probe: messages whose every field is known, for the user to load on a test queue manager.
 * Each number differs from message to message in its own way, so that only its place fits them all.
 */
#ifndef MQLOG_CHECK_PROBE_H
#define MQLOG_CHECK_PROBE_H

#include "base/sink.h"
#include "mq/descriptor.h"

enum { PROBE_MESSAGES = 8, PROBE_LARGE = 7, PROBE_LINE = 32 };

/* A body is lines of PROBE_LINE bytes. Each has this, the message's number, and its own offset. */
#define PROBE_MARK "mqlog probe "

/* Message `n` as MQ is expected to store it: any RFH2 has become properties. */
void probe_descriptor(struct descriptor *md, unsigned n);
struct span probe_body(struct buf *into, unsigned n);
bool probe_has_properties(unsigned n);

/* Writes the unload file. */
void probe_write(struct sink *out);

#endif
