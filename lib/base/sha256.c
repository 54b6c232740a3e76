#include "base/sha256.h"

#include "base/bytes.h"
#include "base/hex.h"

enum { ROUNDS = 64, LENGTH_SIZE = 8 };

static const uint32_t round_constants[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t x, unsigned bits)
{
    return x >> bits | x << (32 - bits);
}

/* The letters are those of the standard. */
static void compress(uint32_t state[8], struct span block)
{
    uint32_t w[ROUNDS];
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];

    for (size_t t = 0; t < 16; t++)
        w[t] = read_u32(block, 4 * t, ORDER_BIG);
    for (size_t t = 16; t < ROUNDS; t++)
        w[t] = w[t - 16] + (rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ w[t - 15] >> 3) +
               w[t - 7] + (rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ w[t - 2] >> 10);
    for (size_t t = 0; t < ROUNDS; t++) {
        const uint32_t t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
                            ((e & f) ^ (~e & g)) + round_constants[t] + w[t];
        const uint32_t t2 =
            (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));

        h = g;
        g = f;
        f = e;
        e = d + t1;
        d = c;
        c = b;
        b = a;
        a = t1 + t2;
    }
    const uint32_t result[] = {a, b, c, d, e, f, g, h};

    for (size_t i = 0; i < COUNT_OF(result); i++)
        state[i] += result[i];
}

void sha256_begin(struct sha256 *sha)
{
    *sha = (struct sha256){.state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f,
                                     0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};
}

void sha256_add(struct sha256 *sha, struct span bytes)
{
    while (bytes.len) {
        const size_t used = (size_t)(sha->length % SHA256_BLOCK);
        const struct span piece = span_first(bytes, SHA256_BLOCK - used);

        if (piece.len == SHA256_BLOCK) {
            compress(sha->state, piece);
        } else {
            memcpy(sha->block + used, piece.ptr, piece.len);
            if (used + piece.len == SHA256_BLOCK)
                compress(sha->state, span_at(sha->block, SHA256_BLOCK));
        }
        sha->length += piece.len;
        bytes = span_from(bytes, piece.len);
    }
}

struct sha256_sum sha256_end(struct sha256 *sha)
{
    static const char padding[SHA256_BLOCK] = "\x80";
    const size_t used = (size_t)((sha->length + LENGTH_SIZE) % SHA256_BLOCK);
    const uint64_t bits = sha->length * 8;
    char length[LENGTH_SIZE];
    struct sha256_sum sum;

    write_u32(length, (uint32_t)(bits >> 32), ORDER_BIG);
    write_u32(length + 4, (uint32_t)bits, ORDER_BIG);
    sha256_add(sha, span_at(padding, SHA256_BLOCK - used));
    sha256_add(sha, span_at(length, sizeof length));
    for (size_t i = 0; i < COUNT_OF(sha->state); i++)
        write_u32(sum.bytes + 4 * i, sha->state[i], ORDER_BIG);
    return sum;
}

struct sha256_sum sha256_of(struct span bytes)
{
    struct sha256 sha;

    sha256_begin(&sha);
    sha256_add(&sha, bytes);
    return sha256_end(&sha);
}

void sha256_sum_add(struct buf *out, struct sha256_sum sum)
{
    hex_add(out, span_at(sum.bytes, sizeof sum.bytes), HEX_LOWER);
}
