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

struct style {
    bool has_creation_time, has_arrival, has_data, has_names, has_hex_offsets, has_crlf;
    enum byte_order order;
    enum gutter gutter;
    size_t width, group; /* bytes in a hex line, and between blanks */
    const char *zone;
    int64_t zone_ahead;
    bool has_overhead; /* LSNs step 18 bytes further at each boundary of a 4,096-byte page */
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
};

struct image {
    char msgid[24], correlid[24], groupid[24];
    const char *format, *appl, *user, *reply_q;
    int32_t ccsid, encoding, expiry, report;
    moment put_time, arrival;
    uint32_t slot, next_slot;
    struct span properties, body;
};

/* Starts in the style of MQ 9 on x86, on standard output. */
void dumptext_open(struct dumptext *dump);
void dumptext_begin(struct dumptext *dump);
void dumptext_end(struct dumptext *dump);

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
