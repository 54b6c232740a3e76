/* SHA-256 (FIPS 180-4). Call sha256_begin, sha256_add for each piece, then sha256_end. */
#ifndef MQLOG_BASE_SHA256_H
#define MQLOG_BASE_SHA256_H

#include "base/buf.h"

enum { SHA256_SIZE = 32, SHA256_BLOCK = 64 };

/* May be copied, to go on from the same point more than once. */
struct sha256 {
    uint32_t state[8];
    uint64_t length;
    char block[SHA256_BLOCK];
};

struct sha256_sum {
    char bytes[SHA256_SIZE];
};

void sha256_begin(struct sha256 *sha);
void sha256_add(struct sha256 *sha, struct span bytes);
struct sha256_sum sha256_end(struct sha256 *sha);

/* All three steps, for bytes that are in one piece. */
struct sha256_sum sha256_of(struct span bytes);

/* 64 lower-case hex digits, as sha256sum(1) prints them. */
void sha256_sum_add(struct buf *out, struct sha256_sum sum);

#endif
