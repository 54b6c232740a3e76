/*
 * The chain of MQ headers at the start of a body. The descriptor's Format, Encoding and CCSID
 * describe the first header, each header's own three describe what follows it, and the last
 * describe the payload. Where a label is wrong, a header's eye-catcher and version decide.
 */
#ifndef MQLOG_MQ_CHAIN_H
#define MQLOG_MQ_CHAIN_H

#include "mq/descriptor.h"

enum { CHAIN_LIMIT = 32 };
enum { DLH_SIZE = 172, DLH_REASON_AT = 8, DLH_DESTQ_AT = 12, DLH_DESTQM_AT = 60 };
enum { RFH_SIZE = 32, RFH2_SIZE = 36, RFH2_CCSID_AT = 32, EPH_PCF_AT = 32 };
enum { CCSID_INHERIT = -2 };

/* The Format, Encoding and CCSID with which a descriptor or header describes what follows it. */
struct labels {
    char format[FORMAT_SIZE + 1]; /* without padding */
    int32_t encoding, ccsid;
};

enum header_kind {
    HEADER_DLH,
    HEADER_XQH,
    HEADER_MDE,
    HEADER_RFH,
    HEADER_RFH2,
    HEADER_CIH,
    HEADER_IIH,
    HEADER_WIH,
    HEADER_DH,
    HEADER_RMH,
    HEADER_EPH,
    HEADER_OTHER /* any other format that starts with MQH */
};

struct header_type {
    const char *name, *format, *eyecatcher;
    size_t size;    /* the least */
    bool sized;     /* its length stands at offset 8 */
    bool relabels;  /* it has an Encoding and a CCSID for what follows, not only a Format */
    size_t next_at; /* where that Encoding stands, with the CCSID and the Format after it */
};

extern const struct header_type header_types[];

struct header {
    enum header_kind kind;
    struct span bytes;
    enum byte_order order;
    int32_t ccsid;      /* of its own text */
    struct labels next; /* an inherited CCSID is resolved */
};

struct chain {
    struct header headers[CHAIN_LIMIT];
    size_t count;
    struct span payload;
    struct labels labels; /* of the payload */
    const char *problem;  /* why the walk stopped at what should have been a header, or NULL */
};

struct labels descriptor_labels(const struct descriptor *md);
void descriptor_set_labels(struct descriptor *md, const struct labels *labels);

bool format_is_header(const char *format);

/* The chain points into `body`. */
void chain_walk(struct chain *chain, struct span body, struct labels labels);

/*
 * Where the walk stopped because the bytes end inside a header, gives what there is of that one.
 * Its `next` is filled only if header_has_labels.
 */
bool chain_cut_header(const struct chain *chain, struct header *header);
bool header_has_labels(const struct header *header);

/* For a body without a descriptor: the labels of the header that it starts with, if any. */
bool header_recognise(struct span bytes, struct labels *labels);

/*
 * Blanks the Authenticator, which can be a password, of each MQCIH and MQIIH in the bytes: also of
 * one that is cut short or that no Format announces. Returns where the last was, or NOT_FOUND.
 */
size_t blank_authenticators(struct buf *bytes);

/* Labels that say only the byte order, and whether text is EBCDIC. */
struct labels labels_of_platform(const char *format, enum byte_order order, bool is_ebcdic);

/* Reads one header of a kind, whatever `labels` call it. Returns what is wrong, or NULL. */
const char *header_read(struct header *header, enum header_kind kind, struct span bytes,
                        const struct labels *labels);

#endif
