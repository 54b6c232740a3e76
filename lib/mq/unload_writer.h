/* Writes unload files in the one style that every dmpmqmsg loads: all attributes, and hex data. */
#ifndef MQLOG_MQ_UNLOAD_WRITER_H
#define MQLOG_MQ_UNLOAD_WRITER_H

#include "base/sink.h"
#include "mq/descriptor.h"

/* Either name may be empty. */
void unload_write_banner(struct sink *out, struct span qmgr, struct span queue);

/*
 * The data is `front` followed by `rest`. False if a text attribute held a control character, for
 * which the format has no escape, and a "?" was written in its place.
 */
bool unload_write_message(struct sink *out, const struct descriptor *md, struct span front,
                          struct span rest);

#endif
