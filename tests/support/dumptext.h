/*
 * Writes constructed dmpmqlog text and stored messages, for the tests and the benchmark. It shares
 * no table with the readers, so that it can disagree with them.
 */
#ifndef MQLOG_TESTS_SUPPORT_DUMPTEXT_H
#define MQLOG_TESTS_SUPPORT_DUMPTEXT_H

#include "base/bytes.h"
#include "base/moment.h"
#include "base/sink.h"

enum gutter { GUTTER_RAW, GUTTER_LATIN1, GUTTER_EBCDIC, GUTTER_NONE };

enum { USUAL_OVERHEAD = 18 };

struct style {
    bool has_creation_time, has_arrival, has_data, has_names, has_hex_offsets, has_crlf;
    enum byte_order order;
    enum gutter gutter;
    size_t width, group; /* bytes in a hex line, and between blanks */
    const char *zone;
    int64_t zone_ahead;
    uint64_t overhead;     /* how much further LSNs step at each boundary of a 4,096-byte page */
    uint64_t extent_pages; /* if it is not 0, the header gives it, and `base` as the baselsn */
    uint64_t base;
    bool runs_out; /* the run closes with an error, as when copied extents run out */
};

struct dumptext {
    struct sink out;
    struct style style;
    uint64_t pos; /* of the next record */
    uint64_t written;
    moment now;
};

/* Transaction 0 is outside syncpoint. */
struct xid {
    uint32_t number;
    bool is_xa;
};

struct entry {
    const char *type;
    struct xid xid;
    uint64_t prev;
    const char *queue; /* NULL for none */
    uint32_t slot;     /* 0 for none */
    bool has_data;
    struct span data;
    size_t unprinted; /* bytes of the record that the dump does not show */
};

struct image {
    char msgid[24], correlid[24], groupid[24];
    const char *format, *appl, *user, *reply_q;
    int32_t ccsid, encoding, expiry, report;
    int32_t feedback; /* if not 0, the message is a report */
    moment put_time, arrival;
    uint32_t slot, next_slot;
    struct span properties, body;
};

/* Starts in the style of MQ 9 on x86, on standard output. */
void dumptext_open(struct dumptext *dump);
void dumptext_begin(struct dumptext *dump);
void dumptext_end(struct dumptext *dump);

/* Jumps to the start of the next extent, as ADVANCELOG may. The style must have extents. */
void dumptext_advance(struct dumptext *dump);

/* Returns the record's pos. */
uint64_t dumptext_record(struct dumptext *dump, const struct entry *entry);

/* Lines that go on the last record. */
void dumptext_line(struct dumptext *dump, const char *format, ...) PRINTF_LIKE(2, 3);
void dumptext_xtranid(struct dumptext *dump, struct xid xid);
void dumptext_lsn_field(struct dumptext *dump, const char *label, uint64_t pos);

void add_u32(struct buf *out, uint32_t value, enum byte_order order);
void add_u16(struct buf *out, uint16_t value, enum byte_order order);

/* An ordinary text message, with no ids. */
struct image image_usual(const struct dumptext *dump);

/* The id that stands for a number in tests. 0 gives zeros. */
void id_of_number(char id[24], uint32_t number);
void image_add(struct buf *out, const struct image *image, const struct style *style);
void part_header_add(struct buf *out, uint32_t next_slot, size_t size, enum byte_order order);

/* xorshift64*. The state must not be 0. */
uint64_t random_next(uint64_t *state);
uint32_t random_below(uint64_t *state, uint32_t limit);

#endif
