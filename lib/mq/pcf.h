/*
 * A checked walk over Programmable Command Format data: an MQCFH, then its parameters, in either
 * byte order. Call pcf_open, or pcf_open_next for each block in a message; then pcf_next until it
 * fails; then look at `problem`. Everything given out points into the caller's bytes.
 */
#ifndef MQLOG_MQ_PCF_H
#define MQLOG_MQ_PCF_H

#include "mq/chain.h"

enum { PCF_HEADER_SIZE = 36, PCF_DEPTH_LIMIT = 32 };

/* What a parameter holds. A list has several values, and a filter also has an operator. */
enum pcf_kind {
    PCF_UNKNOWN, /* a Type that is not known: its bytes are the one value */
    PCF_INTEGER,
    PCF_STRING,
    PCF_BYTES,
    PCF_GROUP,    /* its members come next */
    PCF_GROUP_END /* not in the data: it follows the last member */
};

struct pcf_header {
    int32_t type, version, command, seq_number, control, comp_code, reason;
};

struct pcf_parameter {
    enum pcf_kind kind;
    int32_t type, id;
    bool is_list, is_filter;
    int32_t filter_operator;
    struct span values; /* `count` of them, each `width` bytes */
    size_t count, width;
    enum byte_order order;
    int32_t ccsid;
};

struct pcf_walker {
    struct pcf_header header;
    const char *problem; /* why the walk stopped early, or NULL */
    struct span rest;    /* after a whole walk, the filler that follows the parameters */

    enum byte_order order; /* ORDER_UNKNOWN if not even the header could be read */
    int32_t ccsid;
    size_t depth;
    uint32_t left[PCF_DEPTH_LIMIT + 1]; /* how many parameters each open level still has */
};

/* Whether a payload of this Format is PCF. */
bool pcf_is_format(const char *format);

/* `ccsid` is for strings that name none. */
void pcf_open(struct pcf_walker *walker, struct span bytes, int32_t ccsid);

/*
 * Opens the message's next block of PCF: that of each MQEPH, then the payload. `*cursor` starts at
 * 0. False after the last.
 */
bool pcf_open_next(struct pcf_walker *walker, const struct chain *chain, size_t *cursor);

/* False after the last parameter that the header counts, or at a problem. */
bool pcf_next(struct pcf_walker *walker, struct pcf_parameter *parameter);

/* Passes over the rest of the innermost open group, with its end. */
void pcf_skip_group(struct pcf_walker *walker);

/* For these three, `index` must be less than `count`. */
struct span pcf_value(const struct pcf_parameter *parameter, size_t index);
int64_t pcf_integer(const struct pcf_parameter *parameter, size_t index);

/* Adds UTF-8 without padding. False if the string's character set could not be followed. */
bool pcf_string_add(struct buf *out, const struct pcf_parameter *parameter, size_t index);

#endif
