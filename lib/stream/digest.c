#include "stream/digest.h"

#include "base/hash.h"
#include "base/hex.h"
#include "stream/escape.h"

/* A field's first character may or may not be escaped yet, so it is hashed as a byte. */
static uint64_t hash_escaped(struct span text)
{
    const struct span first = span_first(text, text.ptr[0] == '%' ? 3 : 1);

    return hash_mix(hash_bytes(span_from(text, first.len)),
                    first.len == 3 ? hex_pair(first.ptr + 1) : span_byte(first, 0)) |
           1;
}

static bool has_body(const struct row *row)
{
    return row->col[COL_BODY].len || row->bytes.body.len;
}

uint64_t row_digest(const struct row *row)
{
    if (!has_body(row) || row_has(row, ATTR_ERROR))
        return row_number(row, ATTR_DIGEST);
    if (row->col[COL_BODY].len)
        return hash_escaped(row->col[COL_BODY]);
    struct buf text = {0};

    escape_add(&text, row->bytes.body);
    const uint64_t digest = hash_escaped(buf_span(&text));

    buf_free(&text);
    return digest;
}

void row_leave_out_body(struct row *row)
{
    const uint64_t digest = row->op == OP_PUT && has_body(row) ? row_digest(row) : 0;

    if (digest)
        row_set_number(row, ATTR_DIGEST, digest);
    row_set_text(row, NO_SPAN);
    row_set_body(row, NO_SPAN);
}
