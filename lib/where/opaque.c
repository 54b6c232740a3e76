#include "where/opaque.h"

#include <inttypes.h>

#include "base/notice.h"
#include "mq/chain.h"
#include "stream/escape.h"

/* The payload's first bytes say what it is. MQ's headers before it are seldom longer than this. */
enum { MAGIC_SIZE = 4, AMS_START_SIZE = 256, HEADERS_SIZE = 16384 };

static bool is_compressed(struct span payload)
{
    /* gzip, zip, bzip2, xz, Zstandard, LZ4, and zlib at each of its levels that is not text */
    static const char *const magics[] = {"\x1f\x8b\x08", "PK\x03\x04",       "BZh9",
                                         "\xfd\x37zX",   "\x28\xb5\x2f\xfd", "\x04\x22\x4d\x18",
                                         "\x78\x01",     "\x78\x9c",         "\x78\xda"};

    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (payload.len && payload.ptr[0] == magics[i][0] &&
            span_starts(payload, span_of(magics[i])))
            return true;
    return false;
}

static struct span first_bytes(struct opaque_bodies *bodies, const struct row *row, size_t count)
{
    struct span body = row->col[COL_BODY];

    return unescape_take(buf_clear(&bodies->bytes), &body, count) ? buf_span(&bodies->bytes)
                                                                  : NO_SPAN;
}

static struct span start_of_payload(struct opaque_bodies *bodies, const struct row *row,
                                    size_t count)
{
    const bool has_headers = row_has(row, ATTR_HEADERS);
    const struct span bytes = first_bytes(bodies, row, has_headers ? HEADERS_SIZE : count);
    struct labels labels;
    struct chain chain;

    if (!has_headers || !header_recognise(bytes, &labels))
        return bytes;
    chain_walk(&chain, bytes, labels);
    return span_first(chain.payload, count);
}

/* AMS leaves a message that it only signs readable, inside PKCS #7 of the type signedData. */
void opaque_count(struct opaque_bodies *bodies, const struct row *row)
{
    /* A string is neither, and to see that is quicker than to find the payload. */
    if (row_has(row, ATTR_HEADERS) && span_has(row->col[COL_ATTRS], ".format=MQSTR"))
        return;
    const struct span magic = start_of_payload(bodies, row, MAGIC_SIZE);

    if (span_is(magic, "PDMQ"))
        bodies->encrypted += !span_has(start_of_payload(bodies, row, AMS_START_SIZE),
                                       "\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02");
    else
        bodies->compressed += is_compressed(magic);
}

static void report(uint64_t count, const char *cause)
{
    if (count)
        inform(NULL,
               "%" PRIu64 " %s %s, and could not be searched: select by id, queue or time instead",
               count, count == 1 ? "body is" : "bodies are", cause);
}

bool opaque_report(const struct opaque_bodies *bodies)
{
    report(bodies->encrypted, "protected by AMS");
    report(bodies->compressed, "compressed");
    return bodies->encrypted || bodies->compressed;
}
