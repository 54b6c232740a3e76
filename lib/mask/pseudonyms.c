#include "mask/pseudonyms.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/hex.h"
#include "base/io.h"

enum { SHORTEST_KEY = 16, LONGEST_KEY = 4096, XA_HEAD_DIGITS = 24, XA_PART_SIZE = 16 };

#define MAKE_A_KEY "make one with: od -An -N32 -tx1 /dev/urandom > KEYFILE"

/* Blanks and line ends are no part of the key, so it survives an editor or a ticket. */
bool mask_key_read(struct hmac *key, struct source *source)
{
    struct buf secret = {0};

    for (struct span line; secret.len <= LONGEST_KEY && source_plain_line(source, &line);)
        while (line.len)
            buf_add(&secret, span_take_word(&line));
    const bool fits = secret.len >= SHORTEST_KEY && secret.len <= LONGEST_KEY;

    if (fits)
        hmac_begin(key, buf_span(&secret));
    else
        failure(&(struct place){.file = source->place.file},
                "a key must have %d to %d characters, not counting blanks; " MAKE_A_KEY,
                SHORTEST_KEY, LONGEST_KEY);
    buf_free(&secret);
    return fits;
}

bool mask_key_draw(struct hmac *key)
{
    char secret[SHA256_SIZE];
    const int fd = open("/dev/urandom", O_RDONLY);
    const bool is_drawn = fd >= 0 && io_read(fd, secret, sizeof secret) == (ssize_t)sizeof secret;

    if (is_drawn)
        hmac_begin(key, span_at(secret, sizeof secret));
    else
        failure(NULL, "cannot read /dev/urandom: %s; give a key with -k", strerror(errno));
    if (fd >= 0)
        close(fd);
    return is_drawn;
}

/* The letter keeps kinds of value apart, so that one kind's pseudonym says nothing of another's. */
static struct sha256_sum keyed(const struct hmac *key, char kind, struct span value)
{
    struct hmac hmac = *key;

    hmac_add(&hmac, span_at(&kind, 1));
    hmac_add(&hmac, value);
    return hmac_end(&hmac);
}

void pseudonym_add_name(struct buf *out, const struct hmac *key, struct span name, size_t length)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
    const struct sha256_sum sum = keyed(key, 'n', name);

    buf_add_char(out, 'X');
    for (size_t i = 0; i + 1 < length; i++)
        buf_add_char(out, alphabet[(uint8_t)sum.bytes[i] % 32]);
}

void pseudonym_add_id(struct buf *out, const struct hmac *key, struct span id)
{
    const struct sha256_sum sum = keyed(key, 'i', id);

    hex_add(out, span_at(sum.bytes, smaller(id.len, SHA256_SIZE)), HEX_LOWER);
}

static void add_xa_part(struct buf *out, const struct hmac *key, struct span digits)
{
    const struct sha256_sum sum = keyed(key, 'x', digits);

    hex_add(out, span_at(sum.bytes, digits.len ? XA_PART_SIZE : 0), HEX_UPPER);
}

/* "XA:", then formatID, gtrid_length and bqual_length, then the two parts, all in hex. */
static bool add_xa_xid(struct buf *out, const struct hmac *key, struct span xid)
{
    uint64_t format, gtrid_size, bqual_size;

    if (!span_take(&xid, SPAN("XA:")) || !hex_to_u64(span_first(xid, 8), &format) ||
        !hex_to_u64(span_part(xid, 8, 8), &gtrid_size) ||
        !hex_to_u64(span_part(xid, 16, 8), &bqual_size) ||
        xid.len != XA_HEAD_DIGITS + 2 * (gtrid_size + bqual_size))
        return false;
    buf_printf(out, "XA:%08" PRIX64 "%08X%08X", format, gtrid_size ? (unsigned)XA_PART_SIZE : 0U,
               bqual_size ? (unsigned)XA_PART_SIZE : 0U);
    add_xa_part(out, key, span_part(xid, XA_HEAD_DIGITS, 2 * (size_t)gtrid_size));
    add_xa_part(out, key, span_from(xid, XA_HEAD_DIGITS + 2 * (size_t)gtrid_size));
    return true;
}

void pseudonym_add_xid(struct buf *out, const struct hmac *key, struct span xid)
{
    if (xid.len == 0 || add_xa_xid(out, key, xid))
        return;
    const struct sha256_sum sum = keyed(key, 'x', xid);
    const struct span bytes = span_at(sum.bytes, SHA256_SIZE);

    buf_add_string(out, "MQI:");
    buf_add_u64(out, read_u32(bytes, 0, ORDER_BIG));
    buf_add_char(out, '.');
    buf_add_u64(out, read_u32(bytes, 4, ORDER_BIG));
}

uint64_t pseudonym_of_hash(const struct hmac *key, uint64_t hash)
{
    char digits[20];

    if (hash == 0)
        return 0;
    const struct sha256_sum sum =
        keyed(key, 'h', span_at(digits, (size_t)(write_decimal(digits, hash) - digits)));

    return read_u64(span_at(sum.bytes, SHA256_SIZE), 0, ORDER_BIG) | 1;
}

void pseudonym_add_key_label(struct buf *out, const struct hmac *key, struct span earlier)
{
    const struct sha256_sum sum = keyed(key, 'k', earlier);

    hex_add(out, span_at(sum.bytes, 4), HEX_LOWER);
}
