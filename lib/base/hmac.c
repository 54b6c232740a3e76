#include "base/hmac.h"

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5C };

static void begin_with_key(struct sha256 *sha, struct span key, uint8_t pad)
{
    uint8_t block[SHA256_BLOCK];

    for (size_t i = 0; i < SHA256_BLOCK; i++)
        block[i] = i < key.len ? span_byte(key, i) ^ pad : pad;
    sha256_begin(sha);
    sha256_add(sha, span_at(block, sizeof block));
}

void hmac_begin(struct hmac *hmac, struct span key)
{
    struct sha256_sum shortened;

    if (key.len > SHA256_BLOCK) {
        shortened = sha256_of(key);
        key = span_at(shortened.bytes, SHA256_SIZE);
    }
    begin_with_key(&hmac->inner, key, INNER_PAD);
    begin_with_key(&hmac->outer, key, OUTER_PAD);
}

void hmac_add(struct hmac *hmac, struct span bytes)
{
    sha256_add(&hmac->inner, bytes);
}

struct sha256_sum hmac_end(struct hmac *hmac)
{
    const struct sha256_sum inner = sha256_end(&hmac->inner);

    sha256_add(&hmac->outer, span_at(inner.bytes, SHA256_SIZE));
    return sha256_end(&hmac->outer);
}
